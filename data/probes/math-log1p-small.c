/* log1p and expm1 keep an argument so small that adding 1 would lose it. */
#include <math.h>
#include <stdio.h>

int main(void) {
    printf("%d %d\n", (int)(log1p(3.5e-20) * 1e20), (int)(expm1(-7.5e-20) * 1e20));
    return 0;
}
