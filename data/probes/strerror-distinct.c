/* strerror gives a text for each error, different errors read differently, and errno stays. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    char domain[200];
    errno = EINVAL;
    strcpy(domain, strerror(EDOM));
    int kept = errno == EINVAL;
    printf("has text=%d distinct=%d errno kept=%d\n", domain[0] != 0, strcmp(domain, strerror(ERANGE)) != 0, kept);
    return 0;
}
