/* strtod reads inf, infinity and nan in any case, and backs up from a half-spelled word. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"inf", "-INFINITY", "infinit", "in", "NaN", "nan(12)", "nan(12"};
    for (int i = 0; i < 7; i++) {
        char *end;
        double value = strtod(texts[i], &end);
        printf("[%s] above=%d below=%d nan=%d used=%d\n", texts[i], value > 1e308, value < -1e308, value != value,
               (int)(end - texts[i]));
    }
    return 0;
}
