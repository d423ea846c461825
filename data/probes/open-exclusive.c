/* O_EXCL fails with EEXIST on the second try, and O_APPEND ignores the offset. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_APPEND;
    int fd = open("data", flags, 0600);
    int again = open("data", flags, 0600);
    int exists = errno == EEXIST;
    printf("again=%d eexist=%d\n", again, exists);
    if (write(fd, "ab", 2) != 2 || lseek(fd, 0, SEEK_SET) || write(fd, "c", 1) != 1) return 2;
    printf("offset=%ld\n", (long)lseek(fd, 0, SEEK_CUR));
    return 0;
}
