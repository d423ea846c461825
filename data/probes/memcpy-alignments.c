/* memcpy copies exactly n bytes for every alignment of source and destination. */
#include <stdio.h>
#include <string.h>

int main(void) {
    unsigned char from[64], to[64];
    int wrong = 0;
    for (int i = 0; i < 64; i++) from[i] = (unsigned char)(i + 100);
    for (int s = 0; s < 8; s++)
        for (int d = 0; d < 8; d++)
            for (int n = 0; n <= 40; n++) {
                for (int i = 0; i < 64; i++) to[i] = 0;
                wrong += memcpy(to + d, from + s, n) != to + d;
                for (int i = 0; i < 64; i++) wrong += to[i] != (i >= d && i < d + n ? from[s + i - d] : 0);
            }
    printf("wrong=%d\n", wrong);
    return 0;
}
