/* A plain char above 127 is extended by its own sign when returned and passed on. */
/* tags: charsign */
#include <stdio.h>

static char last(const char *text) { return text[3]; }

int main(void) {
    printf("%d %x\n", last("caf\xe9"), (unsigned)last("caf\xe9"));
    return 0;
}
