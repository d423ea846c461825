/* ftruncate cuts a file, extends it with zeros, and does not move the offset. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char bytes[8] = "#######";
    int fd = open("data", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || write(fd, "abcdef", 6) != 6 || ftruncate(fd, 2) || ftruncate(fd, 4)) return 2;
    printf("offset=%ld\n", (long)lseek(fd, 0, SEEK_CUR));
    lseek(fd, 0, SEEK_SET);
    int got = (int)read(fd, bytes, 8);
    printf("got=%d %d %d %d\n", got, bytes[1], bytes[2], bytes[3]);
    return 0;
}
