/* asctime pads the day with a space and ends with a newline. */
#include <stdio.h>
#include <time.h>

int main(void) {
    struct tm when = {.tm_year = 101, .tm_mon = 8, .tm_mday = 9, .tm_hour = 1, .tm_min = 46, .tm_sec = 40};
    printf("[%s]\n", asctime(&when));
    return 0;
}
