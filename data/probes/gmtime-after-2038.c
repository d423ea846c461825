/* With a 64-bit time_t, gmtime passes 2038 and knows that 2100 has no leap day. */
/* tags: lp64 */
#include <stdio.h>
#include <time.h>

int main(void) {
    static const long long moments[] = {2147483648LL, 4107542399LL, 4107542400LL};
    if (sizeof(time_t) < 8) return 1;
    for (int i = 0; i < 3; i++) {
        time_t moment = (time_t)moments[i];
        const struct tm *t = gmtime(&moment);
        if (!t) return 2;
        printf("%d-%d-%d wday=%d\n", t->tm_year + 1900, t->tm_mon + 1, t->tm_mday, t->tm_wday);
    }
    return 0;
}
