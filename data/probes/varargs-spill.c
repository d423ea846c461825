/* Alternating ints and doubles keep their order after both kinds of register run out. */
#include <stdarg.h>
#include <stdio.h>

static void show(int pairs, ...) {
    va_list args;
    va_start(args, pairs);
    while (pairs--) {
        int whole = va_arg(args, int);
        double real = va_arg(args, double);
        printf("%d %d\n", whole, (int)(real * 2));
    }
    va_end(args);
}

int main(void) {
    show(10, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6, 6.5, 7, 7.5, 8, 8.5, 9, 9.5, 10, 10.5);
    return 0;
}
