/* long against unsigned is a signed comparison only where long is wider. */
/* tags: lp64 */
#include <stdio.h>

int main(void) {
    volatile long minus = -1;
    volatile unsigned one = 1;
    printf("%d %lld\n", minus < one, (long long)(minus * one));
    return 0;
}
