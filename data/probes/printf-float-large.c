/* %f prints a value beyond the range of 64-bit integers, and 17 digits of a fraction. */
#include <stdio.h>

int main(void) {
    printf("%.0f\n%.1f\n", 1e20, 9007199254740992.0);
    printf("%.17f\n%.17f\n", 0.1, 1.0 / 1024);
    return 0;
}
