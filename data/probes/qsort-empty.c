/* qsort of no elements calls no comparison and moves nothing. */
#include <stdio.h>
#include <stdlib.h>

static int calls;

static int compare(const void *a, const void *b) {
    calls++;
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    int values[] = {3, 2, 1};
    qsort(values, 0, sizeof values[0], compare);
    printf("calls=%d %d %d %d\n", calls, values[0], values[1], values[2]);
    qsort(values, 2, sizeof values[0], compare);
    printf("%d %d %d\n", values[0], values[1], values[2]);
    return 0;
}
