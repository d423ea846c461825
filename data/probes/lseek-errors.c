/* lseek refuses a negative position, and a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int ends[2], fd = open("data", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || pipe(ends)) return 2;
    long at = (long)lseek(fd, -1, SEEK_SET);
    int expected = errno == EINVAL;
    printf("%ld einval=%d\n", at, expected);
    at = (long)lseek(ends[0], 0, SEEK_CUR);
    expected = errno == ESPIPE;
    printf("%ld espipe=%d\n", at, expected);
    return 0;
}
