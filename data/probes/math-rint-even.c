/* rint, nearbyint and lrint take halves to the even neighbour. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double values[] = {0.5, 1.5, 2.5, -1.5, -2.5, 2.51};
    for (int i = 0; i < 6; i++) printf("%d %d %ld\n", (int)rint(values[i]), (int)nearbyint(values[i]), lrint(values[i]));
    return 0;
}
