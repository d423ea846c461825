/* %lld and its unsigned kin at the limits of 64 bits, with narrower arguments between them. */
#include <stdio.h>

int main(void) {
    printf("%lld %d %lld\n", -9223372036854775807LL - 1, 1, 9223372036854775807LL);
    printf("%llu %d %llx %llo\n", 18446744073709551615ULL, 2, 0x100000000ULL, 1ULL << 63);
    printf("%d %u\n", -2147483647 - 1, 4294967295u);
    return 0;
}
