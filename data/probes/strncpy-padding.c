/* strncpy pads with NULs to the limit, and adds none when the source fills it. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (size_t n = 0; n <= 6; n++) {
        char to[] = "########";
        strncpy(to, "abc", n);
        for (int i = 0; i < 8; i++) putchar(to[i] ? to[i] : '0');
        putchar('\n');
    }
    return 0;
}
