/* A va_list can be started twice, and handed to vsnprintf each time. */
#include <stdarg.h>
#include <stdio.h>

static void say(const char *format, ...) {
    char text[64];
    va_list args;
    va_start(args, format);
    int needed = vsnprintf(NULL, 0, format, args);
    va_end(args);
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    printf("%d %s\n", needed, text);
}

int main(void) {
    say("%s %lld %.2f %c", "mix", -5000000000LL, 0.25, '!');
    return 0;
}
