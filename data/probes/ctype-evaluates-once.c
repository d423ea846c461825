/* A ctype function that is also a macro evaluates its argument exactly once. */
#include <ctype.h>
#include <stdio.h>

int main(void) {
    const char *text = "q7 Z............", *p = text;
    int upper = toupper(*p++);
    int digit = isdigit(*p++) != 0;
    int space = isspace(*p++) != 0;
    int lower = tolower(*p++);
    printf("%c %d %d %c read=%d\n", upper, digit, space, lower, (int)(p - text));
    return 0;
}
