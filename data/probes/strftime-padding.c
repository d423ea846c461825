/* The numeric conversions pad with zeros, %e with a space, and %j counts from 1. */
#include <stdio.h>
#include <time.h>

int main(void) {
    struct tm when = {.tm_year = 105, .tm_mon = 0, .tm_mday = 3, .tm_hour = 4, .tm_min = 5, .tm_sec = 6, .tm_wday = 1, .tm_yday = 2};
    char text[64];
    if (!strftime(text, sizeof text, "%Y %y %m %d [%e] %j %H %M %S %%", &when)) return 2;
    puts(text);
    return 0;
}
