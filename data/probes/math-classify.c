/* isnan, isinf, isfinite and signbit on each kind of value. */
#include <math.h>
#include <stdio.h>

static void classify(double x) { printf("nan=%d inf=%d finite=%d\n", !!isnan(x), !!isinf(x), !!isfinite(x)); }

int main(void) {
    volatile double zero = 0;
    classify(zero);
    classify(1e308);
    classify(-1 / zero);
    classify(zero / zero);
    printf("signbit=%d %d %d\n", !!signbit(zero), !!signbit(-zero), !!signbit(-1 / zero));
    return 0;
}
