/* strdup makes a separate copy; strndup always terminates, and stops at an early NUL. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char text[] = "source";
    char *whole = strdup(text), *part = strndup(text, 3), *none = strndup(text, 0), *all = strndup(text, 50);
    if (!whole || !part || !none || !all) return 2;
    text[0] = '#';
    printf("[%s] [%s] [%s] [%s]\n", whole, part, none, all);
    return 0;
}
