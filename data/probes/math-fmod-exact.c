/* fmod has the sign of the dividend, and is exact even when the quotient is huge. */
#include <math.h>
#include <stdio.h>

int main(void) {
    printf("%d %d %d\n", (int)(fmod(7.5, 2) * 2), (int)(fmod(-7.5, 2) * 2), (int)(fmod(7.5, -2) * 2));
    printf("%d %d\n", (int)fmod(1e22, 7), (int)fmod(1e300, 11));
    double undefined = fmod(1, 0);
    printf("nan=%d\n", undefined != undefined);
    return 0;
}
