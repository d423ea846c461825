/* The names of all days and months in the C locale, short and full. */
#include <stdio.h>
#include <time.h>

int main(void) {
    for (int i = 0; i < 12; i++) {
        struct tm when = {.tm_mday = 1, .tm_mon = i, .tm_wday = i % 7};
        char text[64];
        if (!strftime(text, sizeof text, "%a %A %b %B", &when)) return 2;
        puts(text);
    }
    return 0;
}
