/* sin, cos and tan to six digits in every quadrant, and after many turns. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double angles[] = {0, 0.5, 2, 4, -1, 1000};
    for (int i = 0; i < 6; i++)
        printf("%d %d %d\n", (int)(sin(angles[i]) * 1e6), (int)(cos(angles[i]) * 1e6), (int)(tan(angles[i]) * 1e6));
    return 0;
}
