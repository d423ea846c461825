/* A copy made by va_copy goes on from the same place, independently of the original. */
#include <stdarg.h>
#include <stdio.h>

static void show(int first, ...) {
    va_list args, copy;
    va_start(args, first);
    printf("args %d\n", va_arg(args, int));
    va_copy(copy, args);
    printf("args %d\n", va_arg(args, int));
    printf("args %d\n", va_arg(args, int));
    printf("copy %d\n", va_arg(copy, int));
    va_end(copy);
    va_end(args);
}

int main(void) {
    show(0, 11, 22, 33);
    return 0;
}
