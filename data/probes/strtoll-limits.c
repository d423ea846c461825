/* strtoll reaches both limits exactly, and reports ERANGE one step beyond each. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"0x7fffffffffffffff", "0x8000000000000000", "-0x8000000000000000", "-0x8000000000000001"};
    for (int i = 0; i < 4; i++) {
        errno = 0;
        long long value = strtoll(texts[i], NULL, 0);
        int range = errno == ERANGE;
        printf("%lld erange=%d\n", value, range);
    }
    return 0;
}
