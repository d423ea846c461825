/* printf returns the bytes written, padding and a NUL from %c included. */
#include <stdio.h>

int main(void) {
    int padded = printf("%8s|%-4d|%%\n", "ab", 5);
    int with_nul = printf("a%cb\n", 0);
    int empty = printf("%s", "");
    printf("%d %d %d\n", padded, with_nul, empty);
    return 0;
}
