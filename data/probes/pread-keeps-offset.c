/* pread and pwrite work at their own offset and leave the descriptor's alone. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char text[8] = "";
    int fd = open("data", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || write(fd, "abcdef", 6) != 6 || lseek(fd, 1, SEEK_SET) != 1) return 2;
    int put = (int)pwrite(fd, "#", 1, 4);
    int got = (int)pread(fd, text, 7, 3);
    printf("put=%d got=%d %s offset=%ld\n", put, got, text, (long)lseek(fd, 0, SEEK_CUR));
    return 0;
}
