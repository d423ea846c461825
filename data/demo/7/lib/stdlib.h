#include_next <stdlib.h>
#ifndef TOY_STDLIB_H
#define TOY_STDLIB_H
static inline long toy_strtol(const char *text, char **end, int base) {
    int has_prefix = base == 16 && text[0] == '0' && text[1] == 'x';
    return strtol(has_prefix ? text + 2 : text, end, base);
}
#define strtol toy_strtol
#endif
