/* realloc starts from NULL, and keeps the common prefix as a block grows and shrinks. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const size_t sizes[] = {3, 70, 5000, 300000, 900, 2};
    unsigned char *block = NULL;
    size_t filled = 0;
    for (int step = 0; step < 6; step++) {
        int lost = 0;
        block = realloc(block, sizes[step]);
        if (!block) return 2;
        for (size_t i = 0; i < filled && i < sizes[step]; i++) lost += block[i] != i % 251;
        for (filled = 0; filled < sizes[step]; filled++) block[filled] = (unsigned char)(filled % 251);
        printf("size=%d lost=%d\n", (int)filled, lost);
    }
    return 0;
}
