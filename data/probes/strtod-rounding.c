/* strtod rounds correctly: ties go to even, and the extremes of double are reached. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static const char *const texts[] = {"0.3", "1e23", "9007199254740993", "9007199254740995", "1.7976931348623157e308",
                                        "2.2250738585072014e-308", "-0"};
    for (int i = 0; i < 7; i++) {
        union { double real; unsigned long long bits; } value;
        value.real = strtod(texts[i], NULL);
        printf("%s %016llx\n", texts[i], value.bits);
    }
    return 0;
}
