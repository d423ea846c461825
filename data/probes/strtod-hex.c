/* strtod reads hexadecimal floats, with or without a binary exponent. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"0x10", "0x1.8p1", "-0X.4P+4", "0x1p-2", "0x1p", "0x"};
    for (int i = 0; i < 6; i++) {
        char *end;
        double value = strtod(texts[i], &end);
        printf("[%s] quarters=%d used=%d\n", texts[i], (int)(value * 4), (int)(end - texts[i]));
    }
    return 0;
}
