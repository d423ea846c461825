/* strftime returns 0 unless the whole result and its terminator fit. */
#include <stdio.h>
#include <time.h>

int main(void) {
    struct tm when = {0};
    when.tm_year = 87;
    when.tm_mday = 1;
    for (size_t size = 1; size <= 6; size++) {
        char text[16];
        size_t length = strftime(text, size, "%Y", &when);
        printf("size=%d length=%d %s\n", (int)size, (int)length, length ? text : "-");
    }
    return 0;
}
