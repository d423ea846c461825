/* strtol and strtoul around 2^31 and 2^32, where the width of long shows. */
/* tags: lp64 */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"2147483647", "2147483648", "-2147483649", "4294967296", "-1"};
    for (int i = 0; i < 5; i++) printf("%ld %lu\n", strtol(texts[i], NULL, 10), strtoul(texts[i], NULL, 10));
    return 0;
}
