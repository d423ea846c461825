/* Narrow integers arrive as int with their sign, and a float arrives as double. */
#include <stdarg.h>
#include <stdio.h>

static void show(int integers, ...) {
    va_list args;
    va_start(args, integers);
    while (integers--) printf("%d\n", va_arg(args, int));
    printf("%d\n", (int)(va_arg(args, double) * 4));
    va_end(args);
}

int main(void) {
    signed char tiny = -3;
    unsigned char byte = 250;
    short small = -300;
    unsigned short word = 65000;
    float real = 1.75f;
    show(4, tiny, byte, small, word, real);
    return 0;
}
