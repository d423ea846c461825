/* Both parts of modf carry the sign of the argument, and a huge value has no fraction. */
#include <math.h>
#include <stdio.h>

int main(void) {
    double whole, fraction = modf(-5.75, &whole);
    printf("%d %d/4\n", (int)whole, (int)(fraction * 4));
    volatile double huge = 1e25;
    fraction = modf(huge, &whole);
    printf("%d %d\n", whole == huge, fraction == 0);
    return 0;
}
