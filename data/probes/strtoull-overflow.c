/* strtoull sees an overflow also where the wrapped value would be larger than the one before. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"18446744073709551615", "18446744073709551616", "30000000000000000000", "-18446744073709551616"};
    for (int i = 0; i < 4; i++) {
        errno = 0;
        unsigned long long value = strtoull(texts[i], NULL, 10);
        int range = errno == ERANGE;
        printf("%llu erange=%d\n", value, range);
    }
    return 0;
}
