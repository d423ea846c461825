/* snprintf with no buffer measures, also output that is far longer than a page. */
#include <stdio.h>

int main(void) {
    printf("%d\n", snprintf(NULL, 0, "%s", ""));
    printf("%d\n", snprintf(NULL, 0, "%d|%5s", -100, "x"));
    printf("%d\n", snprintf(NULL, 0, "%4000d%4000d", 1, 2));
    return 0;
}
