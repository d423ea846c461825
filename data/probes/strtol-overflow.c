/* On overflow strtol saturates, sets ERANGE, and still consumes every digit. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"55555555555555555555555x", "-55555555555555555555555x", "000000000000000000000005x"};
    for (int i = 0; i < 3; i++) {
        char *end;
        errno = 0;
        long value = strtol(texts[i], &end, 10);
        int range = errno == ERANGE;
        printf("max=%d min=%d erange=%d rest=%s\n", value == LONG_MAX, value == LONG_MIN, range, end);
    }
    return 0;
}
