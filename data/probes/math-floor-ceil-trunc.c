/* floor, ceil and trunc on both sides of zero, and beyond the range of long long. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double values[] = {2.5, -2.5, -3.0, 0.999, -0.001};
    for (int i = 0; i < 5; i++) printf("%d %d %d\n", (int)floor(values[i]), (int)ceil(values[i]), (int)trunc(values[i]));
    volatile double huge = -1e30;
    printf("huge kept=%d %d %d\n", floor(huge) == huge, ceil(huge) == huge, trunc(huge) == huge);
    return 0;
}
