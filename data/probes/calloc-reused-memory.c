/* calloc zeroes a block that was just dirtied and freed. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    for (size_t size = 8; size <= 40000; size *= 8) {
        volatile unsigned char *block = malloc(size);
        if (!block) return 2;
        for (size_t i = 0; i < size; i++) block[i] = 0xdd;
        free((void *)block);
        block = calloc(size / 4, 4);
        if (!block) return 2;
        int dirty = 0;
        for (size_t i = 0; i < size; i++) dirty += block[i] != 0;
        printf("size=%d dirty=%d\n", (int)size, dirty);
    }
    return 0;
}
