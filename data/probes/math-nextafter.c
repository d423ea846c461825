/* nextafter steps by one unit, across a power of two and away from zero; copysign reads the sign of zero. */
#include <math.h>
#include <stdio.h>

static void show(double x) {
    union { double real; unsigned long long bits; } value;
    value.real = x;
    printf("%016llx\n", value.bits);
}

int main(void) {
    show(nextafter(1, 2));
    show(nextafter(1, 0));
    show(nextafter(0, -1));
    show(nextafter(-1, -1));
    show(copysign(2, -0.0));
    return 0;
}
