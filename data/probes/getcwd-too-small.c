/* getcwd gives an absolute path, and ERANGE when the terminator does not fit. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char path[4096];
    size_t length = 0;
    if (!getcwd(path, sizeof path)) return 2;
    while (path[length]) length++;
    printf("absolute=%d\n", path[0] == '/');
    printf("exact fit=%d\n", getcwd(path, length + 1) == path);
    int refused = getcwd(path, length) == NULL;
    int range = errno == ERANGE;
    printf("refused=%d erange=%d\n", refused, range);
    return 0;
}
