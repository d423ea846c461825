/* exit flushes a last line that has no newline. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    fputs("unfinished", stdout);
    exit(0);
}
