/* ftell counts bytes that are still in the buffer, and an update overwrites in place. */
#include <stdio.h>

int main(void) {
    char line[16] = "";
    FILE *f = fopen("data", "w+b");
    if (!f || fputs("-------", f) < 0) return 2;
    printf("at %ld\n", ftell(f));
    fseek(f, 2, SEEK_SET);
    fputs("ab", f);
    printf("at %ld\n", ftell(f));
    rewind(f);
    fread(line, 1, 15, f);
    puts(line);
    return 0;
}
