/* Conversions between double and unsigned integers whose top bit is set. */
#include <stdio.h>

int main(void) {
    volatile double negative = -2.9, large = 4e9, huge = 1e19;
    volatile unsigned top = 0x80000000u;
    volatile unsigned long long wide = 1ULL << 63;
    printf("%d %u %llu\n", (int)negative, (unsigned)large, (unsigned long long)huge);
    printf("%d %d\n", (double)top == 2147483648.0, (double)wide == 9223372036854775808.0);
    return 0;
}
