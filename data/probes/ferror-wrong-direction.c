/* Reading a write-only stream sets the error flag, not end-of-file, and rewind clears it. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w");
    if (!f) return 2;
    int c = fgetc(f);
    printf("c=%d error=%d eof=%d\n", c, ferror(f) != 0, feof(f) != 0);
    rewind(f);
    printf("error=%d\n", ferror(f) != 0);
    return 0;
}
