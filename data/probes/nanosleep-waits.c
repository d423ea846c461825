/* nanosleep waits at least as long as asked, by the monotonic clock. */
#include <stdio.h>
#include <time.h>

int main(void) {
    struct timespec before, after, pause = {0, 2000000};
    if (clock_gettime(CLOCK_MONOTONIC, &before) || nanosleep(&pause, NULL) || clock_gettime(CLOCK_MONOTONIC, &after)) return 2;
    long long waited = (after.tv_sec - before.tv_sec) * 1000000000LL + (after.tv_nsec - before.tv_nsec);
    printf("long enough=%d normalised=%d\n", waited >= 2000000, after.tv_nsec >= 0 && after.tv_nsec < 1000000000);
    return 0;
}
