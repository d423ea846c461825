/* strnlen stops at its limit, needs no terminator within it, and takes the largest size. */
#include <stdio.h>
#include <string.h>

int main(void) {
    const char bare[3] = {'x', 'y', 'z'};
    for (size_t limit = 0; limit < 6; limit++) printf("%d ", (int)strnlen("four", limit));
    printf("bare=%d huge=%d\n", (int)strnlen(bare, 3), (int)strnlen("four", (size_t)-1));
    return 0;
}
