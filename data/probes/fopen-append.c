/* In append mode every write goes to the end, even after a seek to the start. */
#include <stdio.h>

int main(void) {
    char line[16] = "";
    FILE *f = fopen("data", "w");
    if (!f || fputs("old", f) < 0 || fclose(f) || !(f = fopen("data", "a+"))) return 2;
    fseek(f, 0, SEEK_SET);
    fputs("+new", f);
    rewind(f);
    fread(line, 1, 15, f);
    puts(line);
    return 0;
}
