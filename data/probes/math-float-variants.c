/* The float functions take and return float, not double. */
#include <math.h>
#include <stdio.h>

int main(void) {
    printf("%d %d %d\n", (int)floorf(-1.5f), (int)ceilf(1.25f), (int)fabsf(-9.0f));
    printf("%d %d size=%d\n", (int)sqrtf(81.0f), (int)fmodf(17.0f, 5.0f), (int)sizeof sqrtf(1.0f));
    return 0;
}
