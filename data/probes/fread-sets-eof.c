/* fread sets the end-of-file flag when it comes up short, and not when it merely reaches the end. */
#include <stdio.h>

int main(void) {
    char to[8];
    FILE *f = fopen("data", "w");
    if (!f || fputs("abcdef", f) < 0 || fclose(f)) return 2;
    for (size_t wanted = 5; wanted <= 7; wanted++) {
        if (!(f = fopen("data", "r"))) return 3;
        size_t got = fread(to, 1, wanted, f);
        printf("wanted=%d got=%d eof=%d error=%d\n", (int)wanted, (int)got, feof(f) != 0, ferror(f) != 0);
        fclose(f);
    }
    return 0;
}
