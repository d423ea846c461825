/* strtol skips all six kinds of white space before the sign, and none after it. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *text = " \t\n\v\f\r-42 7";
    char *end;
    long value = strtol(text, &end, 10);
    printf("value=%ld used=%d\n", value, (int)(end - text));
    printf("no end pointer=%ld\n", strtol("\f+8", NULL, 10));
    return 0;
}
