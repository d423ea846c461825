/* Without a digit, the end pointer goes back to the very start, before any space or sign. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"", "   ", "-", " +", "- 4", "+-4", "\tword"};
    for (int i = 0; i < 7; i++) {
        char *end;
        long value = strtol(texts[i], &end, 10);
        printf("%d: value=%ld used=%d\n", i, value, (int)(end - texts[i]));
    }
    return 0;
}
