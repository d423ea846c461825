/* abs, labs and llabs at the largest magnitudes that they can negate. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    printf("%d %d %ld\n", abs(-2147483647), abs(0), labs(-2147483647L));
    printf("%lld %lld\n", llabs(-4294967296LL), llabs(-9223372036854775807LL));
    return 0;
}
