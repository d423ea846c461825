/* The same seed repeats the sequence, and no seed at all is seed 1. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int first[20], repeated = 0, in_range = 0;
    for (int i = 0; i < 20; i++) first[i] = rand();
    srand(1);
    for (int i = 0; i < 20; i++) {
        repeated += rand() == first[i];
        in_range += first[i] >= 0 && first[i] <= RAND_MAX;
    }
    printf("repeated=%d in range=%d\n", repeated, in_range);
    return 0;
}
