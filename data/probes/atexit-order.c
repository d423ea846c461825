/* Returning from main runs handlers last first, once per registration, and flushes what they print. */
#include <stdio.h>
#include <stdlib.h>

static void early(void) { puts("early"); }
static void late(void) { puts("late"); }

int main(void) {
    if (atexit(early) || atexit(late) || atexit(late)) return 2;
    puts("main");
    return 0;
}
