/* stpncpy returns the first NUL that it wrote, or the limit when it wrote none. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (size_t n = 0; n <= 5; n++) {
        char to[] = "######";
        char *end = stpncpy(to, "abc", n);
        for (int i = 0; i < 6; i++) putchar(to[i] ? to[i] : '0');
        printf(" end=%d\n", (int)(end - to));
    }
    return 0;
}
