/* memset stores the low byte of its int, also across whole words, and returns its target. */
#include <stdio.h>
#include <string.h>

int main(void) {
    unsigned char bytes[40] = {0};
    int returned = memset(bytes + 1, 0x1a5, 21) == bytes + 1;
    memset(bytes + 23, -2, 16);
    memset(bytes, 9, 0);
    for (int i = 0; i < 40; i++) printf("%02x", bytes[i]);
    printf(" returned=%d\n", returned);
    return 0;
}
