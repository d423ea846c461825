/* fread and fwrite count whole items, and a size or count of zero gives zero. */
#include <stdio.h>

int main(void) {
    char to[16];
    FILE *f = fopen("data", "w+");
    if (!f) return 2;
    printf("write=%d\n", (int)fwrite("aaaaabbbbb", 5, 2, f));
    printf("write size 0=%d\n", (int)fwrite("c", 0, 1, f));
    rewind(f);
    printf("read size 0=%d\n", (int)fread(to, 0, 4, f));
    printf("read count 0=%d\n", (int)fread(to, 4, 0, f));
    printf("read=%d\n", (int)fread(to, 4, 4, f));
    return 0;
}
