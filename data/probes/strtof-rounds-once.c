/* strtof rounds the decimal once; going through double first gives the neighbour. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"16777217", "16777217.000000001", "0.1"};
    for (int i = 0; i < 3; i++) {
        union { float real; unsigned bits; } value;
        value.real = strtof(texts[i], NULL);
        printf("%s %08x\n", texts[i], value.bits);
    }
    return 0;
}
