/* A precision bounds %s, which then needs no terminator; a width pads %s and %c with spaces. */
#include <stdio.h>

int main(void) {
    const char bare[3] = {'r', 'a', 'w'};
    printf("[%.3s] [%.0s] [%.9s] [%6.2s] [%-6.2s]\n", bare, "gone", "short", "cut", "cut");
    printf("[%3s] [%2s] [%3c] [%-3c] [%c]\n", "", "long", 'x', 'y', 256 + 'z');
    return 0;
}
