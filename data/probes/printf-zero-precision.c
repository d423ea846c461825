/* Zero at precision zero prints no digit, yet keeps its sign flag and its width. */
#include <stdio.h>

int main(void) {
    printf("[%.0d] [%.d] [%3.0d] [%+.0d] [% .0d]\n", 0, 0, 0, 0, 0);
    printf("[%.0u] [%.0x] [%.0o] [%.0d]\n", 0u, 0u, 0u, 5);
    return 0;
}
