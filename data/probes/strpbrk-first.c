/* strpbrk finds the earliest byte of the text, whatever its place in the set, and never the NUL. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static const char *const sets[] = {";=", "=;", "k", "#", ""};
    const char *text = "key=1;";
    for (int i = 0; i < 5; i++) {
        const char *hit = strpbrk(text, sets[i]);
        printf("[%s] %d\n", sets[i], hit ? (int)(hit - text) : -1);
    }
    return 0;
}
