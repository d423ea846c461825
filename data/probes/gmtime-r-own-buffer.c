/* gmtime_r fills and returns the caller's structure, which a later call leaves alone. */
#include <stdio.h>
#include <time.h>

int main(void) {
    time_t early = 86400, late = 1000000000;
    struct tm first, second;
    int returned = gmtime_r(&early, &first) == &first;
    returned += gmtime_r(&late, &second) == &second;
    printf("returned=%d %d/%d %d/%d\n", returned, first.tm_year, first.tm_yday, second.tm_year, second.tm_yday);
    return 0;
}
