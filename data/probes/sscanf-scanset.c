/* A scanset skips no space, can be negated, and holds ] when that comes first. */
#include <stdio.h>

int main(void) {
    char a[16] = "", b[16] = "";
    int items = sscanf(" two words;rest", "%15[^;];%15s", a, b);
    printf("%d: [%s] [%s]\n", items, a, b);
    items = sscanf("]x]y", "%15[]x]%15[^]]", a, b);
    printf("%d: [%s] [%s]\n", items, a, b);
    items = sscanf("q", "%15[abc]", a);
    printf("%d\n", items);
    return 0;
}
