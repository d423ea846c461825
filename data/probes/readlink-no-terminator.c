/* readlink writes no terminator, and cuts silently at the size. */
#include <stdio.h>
#include <unistd.h>

int main(void) {
    if (symlink("nowhere", "link")) return 2;
    for (size_t size = 3; size <= 9; size += 6) {
        char target[] = "##########";
        int length = (int)readlink("link", target, size);
        printf("%d %.*s\n", length, size == 3 ? 10 : 7, target);
    }
    return 0;
}
