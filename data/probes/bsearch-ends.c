/* bsearch finds both ends, misses between and beyond them, and passes the key first. */
#include <stdio.h>
#include <stdlib.h>

static int key, swapped;

static int compare(const void *a, const void *b) {
    swapped += a != &key;
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    static const int odd[] = {1, 3, 5, 7};
    for (size_t n = 0; n <= 4; n++) {
        for (key = 0; key <= 8; key++) {
            const int *hit = bsearch(&key, odd, n, sizeof odd[0], compare);
            putchar(hit ? '0' + (int)(hit - odd) : '-');
        }
        putchar('\n');
    }
    printf("swapped=%d\n", swapped);
    return 0;
}
