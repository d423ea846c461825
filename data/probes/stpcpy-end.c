/* stpcpy returns the address of the terminator that it wrote. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char path[16];
    char *first = stpcpy(path, "usr");
    char *second = stpcpy(first, "");
    char *third = stpcpy(second, "/lib");
    printf("%s %d %d %d\n", path, (int)(first - path), (int)(second - path), (int)(third - path));
    return 0;
}
