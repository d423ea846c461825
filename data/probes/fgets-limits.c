/* fgets keeps the newline, splits a long line, and leaves the buffer alone at the end of the file. */
#include <stdio.h>

int main(void) {
    FILE *f = fopen("data", "w+");
    if (!f || fputs("ab\nabcd\n\nend", f) < 0) return 2;
    rewind(f);
    for (int call = 0; call < 6; call++) {
        char line[] = "######";
        int got = fgets(line, 5, f) != NULL;
        for (int i = 0; i < 6; i++) putchar(line[i] == 0 ? '0' : line[i] == '\n' ? '$' : line[i]);
        printf(" %d\n", got);
    }
    return 0;
}
