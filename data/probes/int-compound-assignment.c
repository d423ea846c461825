/* A compound assignment computes in the wider type, then converts back to the target. */
#include <stdio.h>

int main(void) {
    unsigned char byte = 250, half = 100;
    int whole = 7;
    volatile int minus = -2;
    int value = (byte += 10);
    half /= minus;
    whole *= 1.5;
    printf("%d %d %d %d\n", value, byte, half, whole);
    return 0;
}
