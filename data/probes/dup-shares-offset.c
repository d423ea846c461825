/* A duplicate takes the lowest free number and shares the offset; dup2 onto itself closes nothing. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int hole = open("data", O_RDWR | O_CREAT, 0600), fd = open("data", O_RDWR);
    if (hole < 0 || fd < 0 || close(hole)) return 2;
    int copy = dup(fd);
    if (write(copy, "abc", 3) != 3) return 3;
    printf("lowest=%d\n", copy == hole);
    printf("itself=%d\n", dup2(fd, fd) == fd);
    printf("offset=%ld\n", (long)lseek(fd, 0, SEEK_CUR));
    return 0;
}
