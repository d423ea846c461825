/* A hexadecimal literal becomes unsigned where a decimal one becomes wider. */
#include <stdio.h>

int main(void) {
    printf("%d %d\n", (int)sizeof 0x80000000, (int)sizeof 2147483648);
    printf("%d %d %d\n", -0x80000000 > 0, -2147483648 > 0, -1u > 0);
    printf("%d %d\n", sizeof 'a' == sizeof(int), 0777);
    return 0;
}
