/* qsort moves elements whose size is no multiple of a word. */
#include <stdio.h>
#include <stdlib.h>

static int by_first(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

int main(void) {
    char words[][5] = {"pear", "fig", "lime", "date", "kiwi", "sloe", "acai"};
    qsort(words, 7, sizeof words[0], by_first);
    for (int i = 0; i < 7; i++) puts(words[i]);
    return 0;
}
