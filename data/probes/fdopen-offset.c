/* fdopen starts at the descriptor's offset and does not truncate; fclose closes the descriptor. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    char text[8] = "";
    int fd = open("data", O_RDWR | O_CREAT, 0600);
    if (fd < 0 || write(fd, "abcd", 4) != 4 || lseek(fd, 1, SEEK_SET) != 1) return 2;
    FILE *f = fdopen(fd, "w");
    if (!f) return 3;
    printf("same=%d\n", fileno(f) == fd);
    fputc('#', f);
    fclose(f);
    printf("second close=%d\n", close(fd));
    if (read(open("data", O_RDONLY), text, 7) < 0) return 4;
    puts(text);
    return 0;
}
