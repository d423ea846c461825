/* ispunct is every graphic character that is not a letter or a digit, underscore included. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c = EOF; c < 256; c++)
        if (ispunct(c)) putchar(c);
    printf("\nisgraph: space=%d tilde=%d del=%d\n", isgraph(' ') != 0, isgraph('~') != 0, isgraph(127) != 0);
    return 0;
}
