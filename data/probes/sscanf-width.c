/* A field width splits a run of digits, counts the sign, and does not count skipped space. */
#include <stdio.h>

int main(void) {
    int year = 0, month = 0, day = 0;
    char head[8] = "", tail[8] = "";
    int items = sscanf("19990704", "%4d%2d%2d", &year, &month, &day);
    printf("%d: %d %d %d\n", items, year, month, day);
    items = sscanf("   -123", "%2d%d", &month, &day);
    printf("%d: %d %d\n", items, month, day);
    items = sscanf("  abcde", "%3s%7s", head, tail);
    printf("%d: %s %s\n", items, head, tail);
    return 0;
}
