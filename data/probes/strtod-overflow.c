/* strtod gives infinity and ERANGE on overflow, but zero with a huge exponent is just zero. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"1e309", "-1e309", "1e4294967297", "0e999"};
    for (int i = 0; i < 4; i++) {
        errno = 0;
        double value = strtod(texts[i], NULL);
        int range = errno == ERANGE;
        printf("%s above=%d below=%d zero=%d erange=%d\n", texts[i], value > 1e308, value < -1e308, value == 0, range);
    }
    return 0;
}
