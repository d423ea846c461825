/* Two temporary files are separate, and open for update. */
#include <stdio.h>

int main(void) {
    FILE *a = tmpfile(), *b = tmpfile();
    if (!a || !b) return 2;
    fputc('a', a);
    fputc('b', b);
    rewind(a);
    rewind(b);
    printf("%d %d\n", fgetc(a), fgetc(b));
    return 0;
}
