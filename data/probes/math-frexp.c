/* frexp gives a fraction in [0.5, 1), also for a subnormal, and exponent 0 for zero. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double values[] = {1.0, -48.0, 0.09375, 0.0, 0x1p-1070};
    for (int i = 0; i < 5; i++) {
        int exponent = 99;
        double fraction = frexp(values[i], &exponent);
        printf("%d/16 * 2^%d\n", (int)(fraction * 16), exponent);
    }
    return 0;
}
