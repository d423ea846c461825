/* %i reads the base from the prefix; %d, %o and %x have their own. */
#include <stdio.h>

int main(void) {
    int a = 0, b = 0, c = 0, d = 0;
    unsigned octal = 0, hex = 0, prefixed = 0;
    int items = sscanf("017 -0x1f +17 017", "%i %i %i %d", &a, &b, &c, &d);
    printf("%d: %d %d %d %d\n", items, a, b, c, d);
    items = sscanf("17 fF 0X10", "%o %x %x", &octal, &hex, &prefixed);
    printf("%d: %u %u %u\n", items, octal, hex, prefixed);
    return 0;
}
