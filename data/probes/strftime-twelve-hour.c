/* On the twelve-hour clock midnight is 12 AM and noon is 12 PM. */
#include <stdio.h>
#include <time.h>

int main(void) {
    static const int hours[] = {0, 1, 11, 12, 13, 23};
    for (int i = 0; i < 6; i++) {
        struct tm when = {.tm_mday = 1, .tm_hour = hours[i]};
        char text[32];
        if (!strftime(text, sizeof text, "%H is %I %p", &when)) return 2;
        puts(text);
    }
    return 0;
}
