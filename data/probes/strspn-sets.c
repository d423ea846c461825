/* strspn and strcspn with an empty set, an empty text and bytes above 127; a dash is no range. */
#include <stdio.h>
#include <string.h>

static void span(const char *text, const char *set) {
    printf("in=%d out=%d\n", (int)strspn(text, set), (int)strcspn(text, set));
}

int main(void) {
    span("abc", "");
    span("", "abc");
    span("a-cb", "a-c");
    span("\xf0\xf1p", "\xf1\xf0");
    span("pq\xf0", "\xf0");
    return 0;
}
