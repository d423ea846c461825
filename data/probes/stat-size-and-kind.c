/* stat puts the size, the kind and the permissions in the right fields on this target. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct stat file, folder;
    int fd = open("data", O_WRONLY | O_CREAT, 0600);
    if (fd < 0 || write(fd, "12345", 5) != 5 || fstat(fd, &file) || stat(".", &folder)) return 2;
    printf("size=%ld links=%d mode=%o\n", (long)file.st_size, (int)file.st_nlink, (unsigned)file.st_mode & 0777);
    printf("regular=%d %d directory=%d\n", S_ISREG(file.st_mode) != 0, S_ISREG(folder.st_mode) != 0, S_ISDIR(folder.st_mode) != 0);
    return 0;
}
