/* %Lf takes a long double, and the arguments after it stay in place. */
#include <stdio.h>

int main(void) {
    printf("%d %.3Lf %d %.1f %.2Le %s\n", 1, 2.625L, 3, 4.5, -1280.0L, "end");
    return 0;
}
