/* time stores the value that it returns, over the whole width of time_t. */
#include <stdio.h>
#include <time.h>

int main(void) {
    time_t stored = -1;
    time_t returned = time(&stored);
    printf("same=%d positive=%d\n", stored == returned, returned > 0);
    return 0;
}
