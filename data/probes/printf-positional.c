/* Numbered arguments can be reordered, repeated and used as a width. */
#include <stdio.h>

int main(void) {
    printf("%2$s %1$d %2$s\n", 4, "and");
    printf("[%1$*2$d] %3$lld\n", 6, 4, 5000000000LL);
    return 0;
}
