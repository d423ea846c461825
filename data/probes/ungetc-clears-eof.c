/* ungetc works at the end of the file and clears the flag; pushing back EOF does nothing. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w+");
    if (!f || fgetc(f) != EOF) return 2;
    int result = ungetc(EOF, f);
    printf("result=%d eof=%d\n", result, feof(f) != 0);
    result = ungetc(0xff, f);
    printf("result=%d eof=%d\n", result, feof(f) != 0);
    printf("%d\n", fgetc(f));
    printf("%d\n", fgetc(f));
    return 0;
}
