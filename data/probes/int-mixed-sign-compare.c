/* int against unsigned compares as unsigned; against a wider signed type, as signed. */
#include <stdio.h>

int main(void) {
    volatile int minus = -1;
    volatile unsigned one = 1;
    volatile long long wide = -1;
    printf("%d %d %d\n", minus < one, wide < one, minus == 4294967295u);
    printf("%u %lld\n", minus / (one + 1), (long long)(one ? minus : one));
    return 0;
}
