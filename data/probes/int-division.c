/* Division truncates toward zero, also by a constant power of two. */
#include <stdio.h>

int main(void) {
    static const int tops[] = {9, -9, -8, -1, -2147483647 - 1};
    volatile int minus_four = -4;
    for (int i = 0; i < 5; i++) {
        int top = tops[i];
        printf("%d %d, %d %d, %d %d\n", top / 4, top % 4, top / minus_four, top % minus_four, top / 7, top % 7);
    }
    return 0;
}
