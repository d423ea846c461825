/* Large and small transfers mix on a file that is longer than a stream's buffer. */
#include <stdio.h>

static unsigned char out[20000], in[20000];

int main(void) {
    int wrong = 0;
    FILE *f = fopen("data", "w+b");
    if (!f) return 2;
    for (int i = 0; i < 20000; i++) out[i] = (unsigned char)(i % 253);
    fputc(out[0], f);
    fwrite(out + 1, 1, 19999, f);
    rewind(f);
    in[0] = (unsigned char)fgetc(f);
    size_t got = fread(in + 1, 1, 9000, f);
    got += fread(in + 9001, 1, 10999, f);
    for (int i = 0; i < 20000; i++) wrong += in[i] != out[i];
    printf("got=%d wrong=%d\n", (int)got, wrong);
    return 0;
}
