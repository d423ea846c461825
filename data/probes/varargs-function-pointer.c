/* A variadic call through a pointer passes its doubles too. */
#include <stdio.h>

int main(void) {
    int (*volatile print)(const char *, ...) = printf;
    print("%d %.1f %s\n", 1, 2.5, "three");
    return 0;
}
