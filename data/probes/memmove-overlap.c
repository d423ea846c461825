/* memmove is right in both directions, for overlaps shorter and longer than a word. */
#include <stdio.h>
#include <string.h>

int main(void) {
    for (int gap = 0; gap <= 9; gap += gap < 3 ? 1 : 3) {
        char up[] = "abcdefghijklmnopqrstuvwxyz0123", down[] = "abcdefghijklmnopqrstuvwxyz0123";
        memmove(up + gap, up, 19);
        memmove(down, down + gap, 19);
        printf("%d %s %s\n", gap, up, down);
    }
    return 0;
}
