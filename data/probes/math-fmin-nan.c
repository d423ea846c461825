/* fmin and fmax ignore a NaN on either side. */
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile double zero = 0;
    double nan = zero / zero;
    printf("%d %d %d %d\n", fmin(nan, 2) == 2, fmin(2, nan) == 2, fmax(nan, -2) == -2, fmax(-2, nan) == -2);
    printf("%d %d\n", (int)fmin(-3, 2), (int)fmax(-3, 2));
    return 0;
}
