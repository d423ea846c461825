/* memchr converts its int to unsigned char, looks past a NUL, and stops at the length. */
#include <stdio.h>
#include <string.h>

static const unsigned char bytes[] = {7, 0, 0xfe, 9, 0xfe};

static int find(int c, size_t n) {
    const unsigned char *hit = memchr(bytes, c, n);
    return hit ? (int)(hit - bytes) : -1;
}

int main(void) {
    printf("high=%d negative=%d wide=%d\n", find(0xfe, 5), find(-2, 5), find(0x309, 5));
    printf("nul=%d cut=%d empty=%d\n", find(0, 5), find(9, 3), find(7, 0));
    return 0;
}
