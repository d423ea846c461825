/* Flushed stdout and plain stderr arrive on a shared pipe in program order. */
#include <stdio.h>

int main(void) {
    for (int i = 0; i < 2; i++) {
        printf("out %d\n", i);
        fflush(stdout);
        fprintf(stderr, "err %d\n", i);
    }
    return 0;
}
