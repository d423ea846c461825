/* pow with a zero exponent, a base of one, a negative base and a zero base. */
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile double zero = 0;
    double nan = zero / zero, root = pow(-8, 0.5);
    printf("ones=%d %d %d\n", pow(0, 0) == 1, pow(nan, 0) == 1, pow(1, nan) == 1);
    printf("negative base=%d %d nan=%d\n", pow(-1, 3) < 0, pow(-1, 4) > 0, root != root);
    printf("zero base=%d %d\n", pow(0, 2) == 0, pow(0, -1) > 1e308);
    return 0;
}
