/* "r+" keeps the contents and "w" drops them; the b may stand before or after the plus. */
#include <stdio.h>

int main(void) {
    static const char *const modes[] = {"r+", "rb+", "r+b", "w", "wb+", "ab"};
    for (int i = 0; i < 6; i++) {
        char line[16] = "";
        FILE *f = fopen("data", "w");
        if (!f || fputs("abc", f) < 0 || fclose(f) || !(f = fopen("data", modes[i]))) return 2;
        fputc('#', f);
        if (fclose(f) || !(f = fopen("data", "r"))) return 3;
        fread(line, 1, 15, f);
        fclose(f);
        printf("%s %s\n", modes[i], line);
    }
    return 0;
}
