/* %f rounds the exact binary value, with ties to even, and carries into a new digit. */
#include <stdio.h>

int main(void) {
    printf("%.0f %.0f %.0f %.0f\n", 0.5, 1.5, 2.5, -3.5);
    printf("%.2f %.2f %.2f %.1f\n", 0.125, 0.375, 1.005, 0.35);
    printf("%.2f %.0f\n", 99.999, 9.5);
    return 0;
}
