/* localtime follows a POSIX TZ rule, to the second at which summer time begins. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    static const time_t moments[] = {1616893199, 1616893200};
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
    for (int i = 0; i < 2; i++) {
        const struct tm *t = localtime(&moments[i]);
        if (!t) return 2;
        printf("%d:%d:%d summer=%d\n", t->tm_hour, t->tm_min, t->tm_sec, t->tm_isdst > 0);
    }
    return 0;
}
