/* The conversions that stand for several others, as the C locale fixes them. */
#include <stdio.h>
#include <time.h>

int main(void) {
    static const char *const formats[] = {"%F", "%T", "%D", "%R", "%r", "%c", "%x", "%X", "%C"};
    struct tm when = {.tm_year = 99, .tm_mon = 8, .tm_mday = 5, .tm_hour = 17, .tm_min = 8, .tm_sec = 9, .tm_yday = 247};
    for (int i = 0; i < 9; i++) {
        char text[64];
        size_t length = strftime(text, sizeof text, formats[i], &when);
        printf("%s %s\n", formats[i], length ? text : "-");
    }
    return 0;
}
