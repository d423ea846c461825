/* isblank is space and tab alone, not the rest of isspace. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c = EOF; c < 256; c++)
        if (isblank(c)) printf("%d\n", c);
    return 0;
}
