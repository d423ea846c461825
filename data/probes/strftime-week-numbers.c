/* Around New Year the ISO week belongs to the neighbouring year, and %U and %W can be 0. */
#include <stdio.h>
#include <time.h>

int main(void) {
    static const struct tm days[] = {
        {.tm_year = 121, .tm_mon = 0, .tm_mday = 1, .tm_wday = 5, .tm_yday = 0},
        {.tm_year = 123, .tm_mon = 0, .tm_mday = 1, .tm_wday = 0, .tm_yday = 0},
        {.tm_year = 124, .tm_mon = 11, .tm_mday = 30, .tm_wday = 1, .tm_yday = 364},
    };
    for (int i = 0; i < 3; i++) {
        char text[64];
        if (!strftime(text, sizeof text, "%G-W%V-%u U=%U W=%W w=%w", &days[i])) return 2;
        puts(text);
    }
    return 0;
}
