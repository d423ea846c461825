/* The x mode creates a file, and refuses one that exists. */
#include <stdio.h>

int main(void) {
    for (int i = 0; i < 2; i++) {
        FILE *f = fopen("data", "wx");
        printf("opened=%d\n", f != NULL);
        if (f) fclose(f);
    }
    return 0;
}
