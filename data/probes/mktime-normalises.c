/* mktime carries fields that are out of range, writes them back, and fills in the weekday. */
#include <stdio.h>
#include <time.h>

static void settle(int month, int day, int second) {
    struct tm t = {.tm_year = 104, .tm_mon = month, .tm_mday = day, .tm_hour = 12, .tm_sec = second, .tm_wday = 9, .tm_isdst = -1};
    if (mktime(&t) == (time_t)-1) puts("failed");
    printf("%d-%d-%d %d:%d:%d wday=%d yday=%d\n", t.tm_year + 1900, t.tm_mon + 1, t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec,
           t.tm_wday, t.tm_yday);
}

int main(void) {
    settle(2, 0, 0);
    settle(13, 29, 0);
    settle(-1, 32, 0);
    settle(0, 1, -1);
    settle(11, 31, 43200);
    return 0;
}
