/* ldexp spans more than the exponent range in one call, down into the subnormals. */
#include <math.h>
#include <stdio.h>

static void scale(double x, int exponent) {
    union { double real; unsigned long long bits; } result;
    result.real = ldexp(x, exponent);
    printf("%016llx\n", result.bits);
}

int main(void) {
    scale(3, 4);
    scale(1, 1023);
    scale(1, 1024);
    scale(1, -1074);
    scale(0.0009765625, 1030);
    return 0;
}
