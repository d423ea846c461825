/* Small and large structures pass by value through the ellipsis. */
#include <stdarg.h>
#include <stdio.h>

struct small { char a, b, c; };
struct large { int values[7]; };

static void show(int first, ...) {
    va_list args;
    va_start(args, first);
    struct small small = va_arg(args, struct small);
    struct large large = va_arg(args, struct large);
    int last = va_arg(args, int);
    va_end(args);
    printf("%d %d, %d %d, %d\n", small.a, small.c, large.values[0], large.values[6], last);
}

int main(void) {
    struct small small = {1, 2, 3};
    struct large large = {{10, 11, 12, 13, 14, 15, 16}};
    show(0, small, large, 99);
    return 0;
}
