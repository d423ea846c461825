/* z, t and j each take an argument of their own width, so that the next one is not shifted. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
    printf("%zu %d %zx %d\n", (size_t)4000000000u, 1, (size_t)255, 2);
    printf("%td %d %jd %d\n", (ptrdiff_t)-5, 3, (intmax_t)-5000000000LL, 4);
    return 0;
}
