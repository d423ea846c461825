/* The byte 255 passes through fputc and fgetc as 255, not as EOF. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w+b");
    if (!f) return 2;
    printf("put %d\n", fputc(-1, f));
    printf("put %d\n", fputc(0x100, f));
    rewind(f);
    for (int i = 0; i < 3; i++) {
        int c = fgetc(f);
        printf("got %d eof=%d\n", c, feof(f) != 0);
    }
    return 0;
}
