/* fscanf leaves the byte that ended a field, or failed to match, in the stream. */
#include <stdio.h>

int main(void) {
    int value = 0;
    FILE *f = fopen("data", "w+");
    if (!f || fputs("31;  x", f) < 0) return 2;
    rewind(f);
    for (int i = 0; i < 3; i++) {
        int items = fscanf(f, "%d", &value);
        int next = fgetc(f);
        printf("items=%d value=%d next=%d\n", items, value, next);
    }
    return 0;
}
