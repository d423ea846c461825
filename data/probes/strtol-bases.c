/* strtol takes only the digits of its base, in either case, and base 0 reads the prefix. */
#include <stdio.h>
#include <stdlib.h>

static void parse(const char *text, int base) {
    char *end;
    long value = strtol(text, &end, base);
    printf("[%s] base=%d value=%ld rest=[%s]\n", text, base, value, end);
}

int main(void) {
    parse("1102", 2);
    parse("0178", 0);
    parse("0178", 10);
    parse("0x1A", 0);
    parse("0x1A", 10);
    parse("0x1A", 36);
    parse("-Zz{", 36);
    parse("aB", 11);
    return 0;
}
