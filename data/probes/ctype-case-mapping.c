/* toupper and tolower move the 26 letters and leave every other value alone, EOF too. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c = EOF; c < 256; c++) {
        if (toupper(c) != c) printf("%d up %d\n", c, toupper(c));
        if (tolower(c) != c) printf("%d down %d\n", c, tolower(c));
    }
    return 0;
}
