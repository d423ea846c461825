/* 64-bit shifts by counts around 32, where a pair of registers changes roles. */
#include <stdio.h>

int main(void) {
    static const int counts[] = {0, 1, 31, 32, 33, 63};
    volatile unsigned long long bits = 0x80000001c0000003ULL;
    for (int i = 0; i < 6; i++) printf("%d %016llx %016llx\n", counts[i], bits << counts[i], bits >> counts[i]);
    return 0;
}
