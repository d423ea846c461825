/* atoi and its wider kin read decimal only: a leading 0 is not octal, and 0x ends at the x. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    printf("%d %d %d %d\n", atoi("010"), atoi("0x10"), atoi("\n\v +12.9"), atoi("--1"));
    printf("%d %ld %lld\n", atoi("-2147483648"), atol(" -77kg"), atoll("-9223372036854775808"));
    return 0;
}
