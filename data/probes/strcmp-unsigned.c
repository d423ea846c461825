/* strcmp compares bytes as unsigned char, and a prefix sorts first. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static const char *const texts[] = {"", "a", "ab", "a\x7f", "a\x80", "\xff"};
    for (int i = 0; i < 6; i++) {
        for (int j = 0; j < 6; j++) {
            int order = strcmp(texts[i], texts[j]);
            putchar(order < 0 ? '<' : order > 0 ? '>' : '=');
        }
        putchar('\n');
    }
    return 0;
}
