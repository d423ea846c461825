/* A long long after an odd number of ints is found where the ABI aligns it. */
#include <stdarg.h>
#include <stdio.h>

static void show(int ints, ...) {
    va_list args;
    int sum = 0;
    va_start(args, ints);
    for (int i = 0; i < ints; i++) sum += va_arg(args, int);
    long long wide = va_arg(args, long long);
    int last = va_arg(args, int);
    va_end(args);
    printf("%d %x:%x %d\n", sum, (unsigned)(wide >> 32), (unsigned)wide, last);
}

int main(void) {
    show(0, 0x100000002LL, 9);
    show(1, 1, 0x300000004LL, 9);
    show(2, 1, 2, 0x500000006LL, 9);
    show(5, 1, 2, 3, 4, 5, 0x700000008LL, 9);
    return 0;
}
