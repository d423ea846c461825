/* fseek and clearerr both clear the end-of-file flag. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w+");
    if (!f) return 2;
    fgetc(f);
    printf("after read=%d\n", feof(f) != 0);
    fseek(f, 0, SEEK_END);
    printf("after fseek=%d\n", feof(f) != 0);
    fgetc(f);
    clearerr(f);
    printf("after clearerr=%d\n", feof(f) != 0);
    return 0;
}
