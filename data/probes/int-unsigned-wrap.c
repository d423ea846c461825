/* Unsigned 32-bit arithmetic wraps before it is widened, divided or compared. */
#include <stdio.h>

int main(void) {
    volatile unsigned big = 0xf0000000u, zero = 0;
    unsigned long long sum = big + big, shifted = big << 1, negated = -big;
    printf("%llx %llx %llx\n", sum, shifted, negated);
    printf("%x %x %d\n", (big + big) / 2, (zero - 1) >> 4, big * 16 == 0);
    return 0;
}
