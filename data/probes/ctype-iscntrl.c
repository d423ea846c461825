/* iscntrl covers 0 to 31 and DEL, and neither EOF nor a byte above 127. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c = EOF; c < 256; c++)
        if (iscntrl(c)) printf("%d\n", c);
    return 0;
}
