/* The # flag: no 0x before zero, no second 0 in octal, and padding zeros after the prefix. */
#include <stdio.h>

int main(void) {
    printf("[%#x] [%#X] [%#x] [%#08x] [%#8x] [%#.4x]\n", 171u, 171u, 0u, 171u, 171u, 171u);
    printf("[%#o] [%#o] [%#.0o] [%#.4o]\n", 9u, 0u, 0u, 9u);
    return 0;
}
