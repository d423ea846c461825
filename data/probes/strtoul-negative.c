/* strtoul negates in unsigned arithmetic: "-1" is the largest value, and no error. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"-1", "-10", "-0x100"};
    for (int i = 0; i < 3; i++) {
        errno = 0;
        unsigned long value = strtoul(texts[i], NULL, 0);
        int range = errno == ERANGE;
        printf("below max by %lu erange=%d\n", ULONG_MAX - value, range);
    }
    return 0;
}
