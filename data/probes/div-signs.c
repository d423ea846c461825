/* div, ldiv and lldiv truncate toward zero, and return their pair by value. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    for (int i = 0; i < 4; i++) {
        int top = i & 1 ? -17 : 17, bottom = i & 2 ? -5 : 5;
        div_t narrow = div(top, bottom);
        ldiv_t middle = ldiv(top * 1001L, bottom);
        lldiv_t wide = lldiv(top * 10000000001LL, bottom);
        printf("%d %d, %ld %ld, %lld %lld\n", narrow.quot, narrow.rem, middle.quot, middle.rem, wide.quot, wide.rem);
    }
    return 0;
}
