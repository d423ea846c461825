/* fseek from each origin counts from the logical position, not from what was read ahead. */
#include <stdio.h>

static void step(FILE *f, long offset, int origin) {
    int failed = fseek(f, offset, origin) != 0;
    long at = ftell(f);
    int next = fgetc(f);
    printf("failed=%d at=%ld next=%c\n", failed, at, next);
}

int main(void) {
    FILE *f = fopen("data", "w+b");
    if (!f || fputs("abcdefghij", f) < 0) return 2;
    step(f, 1, SEEK_SET);
    step(f, 3, SEEK_CUR);
    step(f, -4, SEEK_CUR);
    step(f, -1, SEEK_END);
    return 0;
}
