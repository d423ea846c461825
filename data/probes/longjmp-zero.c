/* longjmp with 0 makes setjmp return 1, and a volatile local keeps its latest value. */
#include <setjmp.h>
#include <stdio.h>

static jmp_buf back;

static void dive(int depth, int value) {
    if (depth == 0) longjmp(back, value);
    dive(depth - 1, value);
}

int main(void) {
    volatile int visits = 0;
    switch (setjmp(back)) {
    case 0:
        if (++visits > 1) return 1;
        dive(5, 0);
        break;
    case 1:
        visits += 10;
        dive(2, -7);
        break;
    case -7:
        printf("visits=%d\n", visits);
    }
    return 0;
}
