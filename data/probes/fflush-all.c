/* fflush(NULL) flushes every output stream, so that a second stream sees the bytes. */
#include <stdio.h>

int main(void) {
    FILE *a = fopen("a", "w"), *b = fopen("b", "w");
    if (!a || !b || fputc('A', a) < 0 || fputc('B', b) < 0) return 2;
    int result = fflush(NULL);
    FILE *read_a = fopen("a", "r"), *read_b = fopen("b", "r");
    if (!read_a || !read_b) return 3;
    printf("result=%d %d %d\n", result, fgetc(read_a), fgetc(read_b));
    return 0;
}
