/* The sizes and limits that the data model decides. */
/* tags: lp64 */
#include <limits.h>
#include <stddef.h>
#include <stdio.h>

int main(void) {
    printf("%d %d %d %d\n", (int)sizeof(long), (int)sizeof(void *), (int)sizeof(size_t), (int)sizeof(ptrdiff_t));
    printf("%ld %ld %lu\n", LONG_MIN, LONG_MAX, ULONG_MAX);
    return 0;
}
