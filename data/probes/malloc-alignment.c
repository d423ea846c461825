/* Blocks of odd sizes are aligned for long long and double, and do not overlap. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    unsigned char *blocks[40];
    int misaligned = 0, overwritten = 0;
    for (int i = 0; i < 40; i++) {
        blocks[i] = malloc(9 + i);
        if (!blocks[i]) return 2;
        misaligned += (uintptr_t)blocks[i] % 8 != 0;
        for (int j = 0; j < 9 + i; j++) blocks[i][j] = (unsigned char)i;
    }
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 9 + i; j++) overwritten += blocks[i][j] != i;
    free(NULL);
    printf("misaligned=%d overwritten=%d\n", misaligned, overwritten);
    return 0;
}
