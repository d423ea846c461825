/* isspace has exactly six members; vertical tab and form feed are among them. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    for (int c = EOF; c < 256; c++)
        if (isspace(c)) printf("%d\n", c);
    return 0;
}
