/* A successful strtol leaves errno as it was. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    errno = EDOM;
    long value = strtol("2147483647", NULL, 10);
    int kept = errno == EDOM;
    printf("value=%ld kept=%d\n", value, kept);
    return 0;
}
