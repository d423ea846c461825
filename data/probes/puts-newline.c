/* puts adds a newline and fputs does not; neither reads a percent sign; putchar returns its byte. */
#include <stdio.h>

int main(void) {
    int fine = puts("") >= 0;
    fine += puts("100%d") >= 0;
    fine += fputs("%s", stdout) >= 0;
    int returned = putchar(256 + '!');
    printf("\nfine=%d returned=%d\n", fine, returned);
    return 0;
}
