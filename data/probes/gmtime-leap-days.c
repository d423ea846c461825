/* gmtime at the epoch, around the leap day of 2000, and at the last 32-bit second. */
#include <stdio.h>
#include <time.h>

int main(void) {
    static const time_t moments[] = {0, 86399, 951782399, 951782400, 951868800, 978307199, 2147483647};
    for (int i = 0; i < 7; i++) {
        const struct tm *t = gmtime(&moments[i]);
        if (!t) return 2;
        printf("%d-%d-%d %d:%d:%d wday=%d yday=%d\n", t->tm_year + 1900, t->tm_mon + 1, t->tm_mday, t->tm_hour, t->tm_min,
               t->tm_sec, t->tm_wday, t->tm_yday);
    }
    return 0;
}
