/* getline grows its buffer, counts an embedded NUL, and returns a last line without a newline. */
#include <stdio.h>

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    FILE *f = fopen("data", "w+");
    if (!f || fprintf(f, "a%cb\n%500d\nend", 0, 1) < 0) return 2;
    rewind(f);
    for (int i = 0; i < 4; i++) {
        int length = (int)getline(&line, &capacity, f);
        printf("length=%d terminated=%d\n", length, length > 0 && line[length] == 0);
    }
    return 0;
}
