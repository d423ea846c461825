/* %g picks its style after rounding, and drops trailing zeros unless # is given. */
#include <stdio.h>

int main(void) {
    printf("%g %g %g %g\n", 100000.0, 1000000.0, 0.0001, 0.00001);
    printf("%g %g %g %G\n", 999999.7, 0.0, 2.50, 1e-10);
    printf("%.0g %.3g %#g %.17g\n", 26.0, 1234.0, 2.5, 0.1);
    return 0;
}
