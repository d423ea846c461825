/* posix_memalign honours a large alignment, and returns EINVAL for one that is no power of two. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    void *block = NULL;
    int result = posix_memalign(&block, 1024, 10);
    printf("result=%d aligned=%d\n", result, (uintptr_t)block % 1024 == 0);
    result = posix_memalign(&block, 24, 10);
    printf("einval=%d\n", result == EINVAL);
    return 0;
}
