/* sscanf returns EOF when input ends before the first conversion, and 0 when it does not match. */
#include <stdio.h>

int main(void) {
    static const char *const texts[] = {"", " \n", "x", "1", "1 x", "1 2 3"};
    for (int i = 0; i < 6; i++) {
        int a = -1, b = -1;
        int items = sscanf(texts[i], "%d %d", &a, &b);
        printf("%d: items=%d a=%d b=%d\n", i, items, a, b);
    }
    return 0;
}
