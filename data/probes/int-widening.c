/* Widening extends by the sign of the source, not of the target. */
#include <stdio.h>

int main(void) {
    volatile signed char tiny = -2;
    volatile int minus = -2;
    volatile unsigned large = 0xfffffffeu;
    printf("%x %x\n", (unsigned)tiny, (unsigned)(unsigned char)tiny);
    printf("%llx %lld %llx\n", (unsigned long long)minus, (long long)large, (unsigned long long)(unsigned)minus);
    return 0;
}
