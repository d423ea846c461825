/* strlen is right at every alignment, on bytes that fool a word-at-a-time search for zero. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static const unsigned char fills[] = {0x01, 0x7f, 0x80, 0x81, 0xff};
    unsigned char text[48];
    for (int f = 0; f < 5; f++) {
        int wrong = 0;
        for (int start = 0; start < 8; start++)
            for (int n = 0; n < 32; n++) {
                for (int i = 0; i < 48; i++) text[i] = i == start + n || i < start ? 0 : fills[f];
                wrong += strlen((char *)text + start) != (size_t)n;
            }
        printf("fill=%d wrong=%d\n", fills[f], wrong);
    }
    return 0;
}
