/* setenv refuses an empty name and one with an equals sign, with EINVAL. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const names[] = {"", "A=B"};
    for (int i = 0; i < 2; i++) {
        errno = 0;
        int result = setenv(names[i], "x", 1);
        int invalid = errno == EINVAL;
        printf("[%s] result=%d einval=%d\n", names[i], result, invalid);
    }
    return 0;
}
