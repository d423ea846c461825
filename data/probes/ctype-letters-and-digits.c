/* The letter and digit classes stop at their neighbours in ASCII, and take no byte above 127. */
#include <ctype.h>
#include <stdio.h>

#define MEMBERS(is)                         \
    do {                                    \
        printf("%s: ", #is);                \
        for (int c = EOF; c < 256; c++)     \
            if (is(c)) putchar(c);          \
        putchar('\n');                      \
    } while (0)

int main(void) {
    MEMBERS(isupper);
    MEMBERS(islower);
    MEMBERS(isalpha);
    MEMBERS(isdigit);
    MEMBERS(isxdigit);
    MEMBERS(isalnum);
    return 0;
}
