/* round takes halves away from zero, and is not floor(x + 0.5). */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double values[] = {0.5, 2.5, -0.5, -2.5, 0.49999999999999994, 4503599627370497.0};
    for (int i = 0; i < 6; i++) printf("%lld\n", (long long)round(values[i]));
    return 0;
}
