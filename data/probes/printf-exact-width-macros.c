/* The PRI macros match the exact-width types. */
#include <inttypes.h>
#include <stdio.h>

int main(void) {
    printf("%" PRId8 " %" PRIu16 " %" PRId32 " %" PRIx32 "\n", (int8_t)-128, (uint16_t)65535, INT32_MIN, UINT32_MAX);
    printf("%" PRId64 " %" PRIu64 " %" PRIX64 "\n", INT64_MIN, UINT64_MAX, UINT64_C(0xabc) << 40);
    return 0;
}
