/* Types narrower than int are promoted before arithmetic, and wrap only when stored. */
#include <stdio.h>

int main(void) {
    volatile unsigned char byte = 200;
    volatile unsigned short word = 1;
    unsigned char stored = byte + byte;
    printf("%d %d %d %d\n", byte + byte, stored, ~byte, byte << 4);
    printf("%d %d size=%d\n", word - 2 < 0, -word, sizeof(byte + byte) == sizeof(int));
    return 0;
}
