/* exp and log at their exact points, their poles, and where they overflow. */
#include <math.h>
#include <stdio.h>

int main(void) {
    volatile double below = log(-1), large = exp(1000), small = exp(-1000);
    printf("exact=%d %d\n", exp(0) == 1, log(1) == 0);
    printf("pole=%d nan=%d\n", log(0) < -1e308, below != below);
    printf("overflow=%d underflow=%d\n", large > 1e308, small == 0);
    printf("millionths=%d %d %d\n", (int)(exp(1) * 1e6), (int)(log(10) * 1e6), (int)(log10(2) * 1e6));
    return 0;
}
