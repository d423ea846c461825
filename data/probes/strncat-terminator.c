/* strncat appends at most n bytes and then one NUL, and never pads. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (size_t n = 0; n <= 5; n++) {
        char to[] = "ab\0#######";
        strncat(to, "xyz", n);
        for (int i = 0; i < 10; i++) putchar(to[i] ? to[i] : '0');
        putchar('\n');
    }
    return 0;
}
