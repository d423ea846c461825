/* Two strtok_r scans run inside one another without sharing state. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[] = "a b;;c  d e; ;f", *rows, *cells;
    for (char *row = strtok_r(text, ";", &rows); row; row = strtok_r(NULL, ";", &rows)) {
        for (char *cell = strtok_r(row, " ", &cells); cell; cell = strtok_r(NULL, " ", &cells)) printf("[%s]", cell);
        putchar('\n');
    }
    return 0;
}
