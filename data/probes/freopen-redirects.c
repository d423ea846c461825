/* freopen points stdin at a file and returns the same stream. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w");
    if (!f || fputs("ok", f) < 0 || fclose(f)) return 2;
    printf("same=%d\n", freopen("data", "r", stdin) == stdin);
    for (int i = 0; i < 3; i++) printf("%d\n", getchar());
    return 0;
}
