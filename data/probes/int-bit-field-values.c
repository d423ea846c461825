/* A signed bit-field extends its sign; an unsigned one wraps, spares its neighbours and promotes to int. */
#include <stdio.h>

int main(void) {
    struct { signed int delta : 4; unsigned count : 3; unsigned mark : 1; } bits = {-8, 7, 0};
    bits.count++;
    printf("%d %d %d\n", bits.delta, bits.count, bits.mark);
    printf("promoted=%d\n", bits.count - 1 < 0);
    int assigned = (bits.count = 13);
    printf("assigned=%d\n", assigned);
    return 0;
}
