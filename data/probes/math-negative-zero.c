/* Rounding, sqrt and fmod keep the sign of a zero result; fabs drops it. */
#include <math.h>
#include <stdio.h>

static int negative(double zero) { return 1 / zero < 0; }

int main(void) {
    volatile double zero = -0.0, small = -0.25;
    printf("ceil=%d trunc=%d round=%d\n", negative(ceil(small)), negative(trunc(small)), negative(round(small)));
    printf("sqrt=%d fmod=%d fabs=%d\n", negative(sqrt(zero)), negative(fmod(-6, 3)), negative(fabs(zero)));
    return 0;
}
