/* hypot neither overflows nor underflows in the squares. */
#include <math.h>
#include <stdio.h>

int main(void) {
    printf("%d\n", (int)(hypot(-5, 12) + 0.5));
    printf("%d\n", hypot(3e200, 4e200) > 4.99e200 && hypot(3e200, 4e200) < 5.01e200);
    printf("%d\n", hypot(3e-200, 4e-200) > 4.99e-200);
    return 0;
}
