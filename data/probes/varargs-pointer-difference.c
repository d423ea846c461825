/* A pointer difference passed to a variadic function has the width of ptrdiff_t, and shifts nothing. */
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static void show(const char *label, ...) {
    va_list args;
    va_start(args, label);
    ptrdiff_t distance = va_arg(args, ptrdiff_t);
    int next = va_arg(args, int);
    va_end(args);
    printf("%s distance=%d next=%d\n", label, (int)distance, next);
}

int main(void) {
    char bytes[10];
    int numbers[10];
    char *byte = bytes + 6;
    int *number = numbers + 4;
    show("char", byte - bytes, 71);
    show("int", numbers - number, 72);
    return 0;
}
