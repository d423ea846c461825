/* Conversion to _Bool compares with zero; it does not keep the low bits. */
#include <stdio.h>

int main(void) {
    volatile int even = 256;
    volatile long long high = 1LL << 40;
    volatile double fraction = 0.25;
    _Bool a = even, b = high, c = fraction, d = 1;
    d++;
    printf("%d %d %d %d\n", a, b, c, d);
    return 0;
}
