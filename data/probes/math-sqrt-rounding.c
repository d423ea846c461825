/* sqrt is correctly rounded, and a negative argument gives NaN. */
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double values[] = {2, 144, 0.01, 1e300};
    for (int i = 0; i < 4; i++) {
        union { double real; unsigned long long bits; } root;
        root.real = sqrt(values[i]);
        printf("%016llx\n", root.bits);
    }
    double undefined = sqrt(-values[0]);
    printf("nan=%d\n", undefined != undefined);
    return 0;
}
