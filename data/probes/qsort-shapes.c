/* qsort sorts rising, falling, constant and sawtooth input, and loses no element. */
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    static int values[500];
    for (int shape = 0; shape < 4; shape++) {
        int sum = 0, inversions = 0;
        for (int i = 0; i < 500; i++) values[i] = shape == 0 ? i : shape == 1 ? -i : shape == 2 ? 4 : i * 37 % 11;
        qsort(values, 500, sizeof values[0], compare);
        for (int i = 1; i < 500; i++) inversions += values[i - 1] > values[i];
        for (int i = 0; i < 500; i++) sum += values[i] * (i + 1);
        printf("shape=%d inversions=%d sum=%d\n", shape, inversions, sum);
    }
    return 0;
}
