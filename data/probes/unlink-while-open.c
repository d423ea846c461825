/* An unlinked file loses its name and stays readable through an open descriptor. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char byte = '?';
    int fd = open("data", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || write(fd, "k", 1) != 1) return 2;
    printf("before=%d\n", access("data", F_OK));
    printf("unlink=%d\n", unlink("data"));
    printf("after=%d\n", access("data", F_OK));
    if (lseek(fd, 0, SEEK_SET) || read(fd, &byte, 1) != 1) return 3;
    printf("byte=%c\n", byte);
    return 0;
}
