/* Neither a pipe nor a bad descriptor is a terminal, and the answer is 0, not -1. */
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    if (pipe(ends)) return 2;
    printf("%d %d\n", isatty(ends[0]), isatty(-1));
    return 0;
}
