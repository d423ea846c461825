/* A width or precision larger than any small internal buffer. */
#include <stdio.h>

int main(void) {
    int padded = printf("%300d\n", -1);
    int zeros = printf("%.300d\n", -1);
    printf("%d %d\n", padded, zeros);
    return 0;
}
