/* calloc fails when count times size wraps around to something small. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    volatile size_t count = (size_t)-1 / 8 + 2;
    void *volatile block = calloc(count, 8);
    printf("refused=%d\n", block == NULL);
    return 0;
}
