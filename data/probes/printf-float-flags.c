/* Width, sign, zero and # flags on %f, and the sign of a negative zero. */
#include <stdio.h>

int main(void) {
    printf("[%f] [%9.2f] [%-9.2f] [%09.2f] [%+.1f] [% .1f]\n", 1.5, -1.5, 1.5, -1.5, 1.5, 1.5);
    printf("[%.0f] [%#.0f] [%.1f] [%.1f]\n", 4.0, 4.0, -0.0, -0.01);
    return 0;
}
