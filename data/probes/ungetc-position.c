/* A pushed-back byte moves the position back, reaches fread, and is dropped by a seek. */
#include <stdio.h>

int main(void) {
    char to[8] = "";
    FILE *f = fopen("data", "w+b");
    if (!f || fputs("stream", f) < 0) return 2;
    rewind(f);
    fgetc(f);
    ungetc('S', f);
    printf("at %ld\n", ftell(f));
    size_t got = fread(to, 1, 2, f);
    printf("%d %s\n", (int)got, to);
    ungetc('#', f);
    fseek(f, 3, SEEK_SET);
    printf("%c\n", fgetc(f));
    return 0;
}
