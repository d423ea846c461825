/* strtod takes the longest valid prefix: an unfinished exponent is left unread. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"3e", "3e+", "3e+1x", ".5", "5.", ".", "-.e1", " 1.5.5", "25E-2"};
    for (int i = 0; i < 9; i++) {
        char *end;
        double value = strtod(texts[i], &end);
        printf("[%s] hundredths=%d used=%d\n", texts[i], (int)(value * 100), (int)(end - texts[i]));
    }
    return 0;
}
