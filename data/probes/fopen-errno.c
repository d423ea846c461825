/* fopen says why it failed: a missing file, an empty name, a directory opened for writing. */
#include <errno.h>
#include <stdio.h>

static void attempt(const char *path, const char *mode) {
    errno = 0;
    int failed = fopen(path, mode) == NULL;
    int error = errno;
    printf("[%s] %s failed=%d enoent=%d eisdir=%d\n", path, mode, failed, error == ENOENT, error == EISDIR);
}

int main(void) {
    attempt("missing", "r");
    attempt("missing", "r+");
    attempt("", "r");
    attempt(".", "w");
    return 0;
}
