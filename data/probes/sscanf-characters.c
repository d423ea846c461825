/* %c skips no space and writes no terminator. */
#include <stdio.h>

int main(void) {
    char first = '?', second = '?', three[] = "#####";
    int items = sscanf(" \t pq rs", "%c %c%3c", &first, &second, three);
    printf("%d: [%c] [%c] [%s]\n", items, first, second, three);
    return 0;
}
