/* va_start skips the registers that named ints and doubles have taken. */
#include <stdarg.h>
#include <stdio.h>

static void show(double a, int b, double c, int d, ...) {
    va_list args;
    va_start(args, d);
    double e = va_arg(args, double);
    int f = va_arg(args, int);
    va_end(args);
    printf("%d %d %d %d %d %d\n", (int)a, b, (int)c, d, (int)e, f);
}

int main(void) {
    show(1.0, 2, 3.0, 4, 5.0, 6);
    return 0;
}
