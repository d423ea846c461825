/* %e has at least two exponent digits, and renormalises when rounding carries. */
#include <stdio.h>

int main(void) {
    printf("%e %E %e\n", 0.0, 1536.0, 0.00048828125);
    printf("%.2e %.0e %#.0e\n", 9.999, 7.0, 7.0);
    printf("%.3e %.3e [%012.2e]\n", 1e100, 1e-300, -2.5);
    return 0;
}
