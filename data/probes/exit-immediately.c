/* _Exit sets the status and runs no atexit handler. */
#include <stdio.h>
#include <stdlib.h>

static void handler(void) {
    puts("handler ran");
    fflush(stdout);
}

int main(void) {
    atexit(handler);
    _Exit(5);
}
