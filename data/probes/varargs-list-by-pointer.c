/* A helper that takes a pointer to the va_list advances the caller's list. */
#include <stdarg.h>
#include <stdio.h>

static int take(va_list *args) { return va_arg(*args, int); }

static void show(int first, ...) {
    va_list args;
    va_start(args, first);
    int a = take(&args);
    int b = va_arg(args, int);
    int c = take(&args);
    va_end(args);
    printf("%d %d %d\n", a, b, c);
}

int main(void) {
    show(0, 4, 5, 6);
    return 0;
}
