/* fsetpos goes back to the place that fgetpos saved in the middle of a buffer. */
#include <stdio.h>

int main(void) {
    fpos_t mark;
    FILE *f = fopen("data", "w+");
    if (!f || fputs("wxyz", f) < 0) return 2;
    rewind(f);
    fgetc(f);
    if (fgetpos(f, &mark)) return 3;
    while (fgetc(f) != EOF) {}
    if (fsetpos(f, &mark)) return 4;
    printf("eof=%d\n", feof(f) != 0);
    printf("next=%c\n", fgetc(f));
    return 0;
}
