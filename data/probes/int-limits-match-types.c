/* The macros of limits.h and stdint.h agree with the types that they describe. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

int main(void) {
    volatile char minus = (char)-1;
    printf("char=%d\n", (CHAR_MIN < 0) == (minus < 0));
    printf("long=%d %d\n", ULONG_MAX == (unsigned long)-1, LONG_MAX == (long)((unsigned long)-1 / 2));
    printf("size=%d pointer=%d\n", SIZE_MAX == (size_t)-1, UINTPTR_MAX == (uintptr_t)-1);
    printf("int min=%d %d\n", INT_MIN < 0, sizeof(INT_MIN) == sizeof(int));
    return 0;
}
