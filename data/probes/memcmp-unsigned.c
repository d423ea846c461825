/* memcmp orders by the first unequal byte, taken as unsigned, and does not stop at a NUL. */
#include <stdio.h>
#include <string.h>

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
    printf("high=%d\n", sign(memcmp("\x80", "\x7f", 1)));
    printf("after nul=%d\n", sign(memcmp("k\0a", "k\0b", 3)));
    printf("first byte decides=%d\n", sign(memcmp("baaaaaaa", "azzzzzzz", 8)));
    printf("beyond length=%d empty=%d\n", memcmp("abX", "abY", 2), memcmp("a", "b", 0));
    return 0;
}
