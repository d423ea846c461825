/* rename replaces an existing file, and remove fails on a name that is gone. */
#include <stdio.h>

static int create(const char *path, int byte) {
    FILE *f = fopen(path, "w");
    return f && fputc(byte, f) == byte && fclose(f) == 0;
}

int main(void) {
    if (!create("new", 'n') || !create("old", 'o')) return 2;
    printf("rename=%d\n", rename("new", "old"));
    FILE *f = fopen("old", "r");
    printf("holds=%c\n", f ? fgetc(f) : '?');
    printf("source gone=%d\n", remove("new") != 0);
    printf("remove=%d\n", remove("old"));
    return 0;
}
