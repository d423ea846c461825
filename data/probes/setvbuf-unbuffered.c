/* An unbuffered stream reaches its file without a flush. */
#include <stdio.h>

int main(void) {
    FILE *out = fopen("data", "w");
    if (!out || setvbuf(out, NULL, _IONBF, 0)) return 2;
    fprintf(out, "%d", 7);
    FILE *in = fopen("data", "r");
    if (!in) return 3;
    printf("%d\n", fgetc(in));
    return 0;
}
