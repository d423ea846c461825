/* mktime undoes localtime, over thirty years of moments. */
#include <stdio.h>
#include <time.h>

int main(void) {
    int wrong = 0;
    for (time_t moment = 100000; moment < 1000000000; moment += 9876543) {
        const struct tm *local = localtime(&moment);
        if (!local) return 2;
        struct tm copy = *local;
        wrong += mktime(&copy) != moment;
    }
    printf("wrong=%d\n", wrong);
    return 0;
}
