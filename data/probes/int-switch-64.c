/* A switch on a 64-bit value compares all of it. */
#include <stdio.h>

static const char *name(long long value) {
    switch (value) {
    case 1: return "one";
    case 0x100000001LL: return "high one";
    case -1: return "minus one";
    case 0xffffffffLL: return "low ones";
    default: return "other";
    }
}

int main(void) {
    printf("%s, %s, %s, %s, %s\n", name(1), name(0x100000001LL), name(-1), name(0xffffffffLL), name(0x200000001LL));
    return 0;
}
