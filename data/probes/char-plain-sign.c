/* Plain char follows the target's sign in loads, constants and limits. */
/* tags: charsign */
#include <limits.h>
#include <stdio.h>

int main(void) {
    volatile char high = (char)0xc8;
    printf("%d %d %d\n", high, high / 2, high < 0);
    printf("%d %d %d\n", '\310', CHAR_MIN, CHAR_MAX);
    return 0;
}
