/* strncmp stops at the limit or at the first NUL, whichever comes first. */
#include <stdio.h>
#include <string.h>

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
    for (size_t n = 0; n <= 5; n++) printf("%d ", sign(strncmp("carp", "cart", n)));
    printf("\nafter nul=%d\n", strncmp("ab\0x", "ab\0y", 4));
    printf("high=%d huge=%d\n", sign(strncmp("\xc3", "c", 1)), sign(strncmp("ab", "abc", (size_t)-1)));
    return 0;
}
