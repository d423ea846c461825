/* atan2 in every quadrant and on the axes, where the sign of zero picks the side. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double sides[] = {1, 0.0, -0.0, -1};
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) printf(" %d", (int)(atan2(sides[y], sides[x]) * 1000));
        putchar('\n');
    }
    return 0;
}
