/* On a bad descriptor, read, write and close return -1 and set errno; they do not return the error. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void show(const char *call, long result) {
    int bad = errno == EBADF;
    printf("%s=%ld ebadf=%d\n", call, result, bad);
    errno = 0;
}

int main(void) {
    char byte = 0;
    show("read", read(-1, &byte, 1));
    show("write", write(-1, &byte, 1));
    show("close", close(-1));
    return 0;
}
