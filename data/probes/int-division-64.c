/* 64-bit division with the top bit set, and with a divisor wider than 32 bits. */
#include <stdio.h>

int main(void) {
    volatile unsigned long long top = 0xfedcba9876543210ULL;
    volatile long long negative = -9000000000000000007LL;
    printf("%llu %llu\n", top / 10, top % 10);
    printf("%llu %llu\n", top / 0x100000001ULL, top % 0x8000000000000001ULL);
    printf("%lld %lld\n", negative / 5000000000LL, negative % 5000000000LL);
    return 0;
}
