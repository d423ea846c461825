/* Carries, borrows and comparisons cross the middle of a 64-bit value. */
#include <stdio.h>

int main(void) {
    volatile unsigned long long low = 0xffffffffULL, high = 0x100000000ULL;
    volatile long long minus = -0x100000000LL;
    printf("%llx %llx %llx\n", low + 1, high - 1, low * low);
    printf("%d %d %d %d\n", low < high, minus < 1, !high, high ? 1 : 0);
    return 0;
}
