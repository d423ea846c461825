/* memccpy copies the stop byte and points after it, or gives NULL when the length ends first. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (size_t n = 2; n <= 5; n++) {
        char to[] = "........";
        char *after = memccpy(to, "key=val", '=', n);
        printf("n=%d after=%d %s\n", (int)n, after ? (int)(after - to) : -1, to);
    }
    return 0;
}
