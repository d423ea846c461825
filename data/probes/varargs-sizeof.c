/* The result of sizeof passed to a variadic function has the width of size_t. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static void show(int first, ...) {
    va_list args;
    va_start(args, first);
    size_t size = va_arg(args, size_t);
    int next = va_arg(args, int);
    va_end(args);
    printf("size=%d next=%d\n", (int)size, next);
}

int main(void) {
    char bytes[12];
    show(0, sizeof bytes, 81);
    show(0, sizeof bytes / 4 + 1, 82);
    return 0;
}
