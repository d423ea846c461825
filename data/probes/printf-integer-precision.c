/* A precision on an integer is a least number of digits, and turns the zero flag off. */
#include <stdio.h>

int main(void) {
    printf("[%.4d] [%.4d] [%7.4d] [%-7.4d]\n", 12, -12, -12, 12);
    printf("[%07.4d] [%.1d] [%+.3d] [%.6x]\n", 12, 345, 0, 0xabcu);
    return 0;
}
