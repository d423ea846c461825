/* Writing after a seek past the end leaves a gap of zeros. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w+b");
    if (!f || fputc(1, f) < 0 || fseek(f, 3, SEEK_END) || fputc(2, f) < 0) return 2;
    rewind(f);
    for (int i = 0; i < 6; i++) printf("%d\n", fgetc(f));
    return 0;
}
