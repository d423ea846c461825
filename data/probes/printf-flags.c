/* The flags of %d in combination: minus beats zero, plus beats space, zeros follow the sign. */
#include <stdio.h>

int main(void) {
    static const char *const formats[] = {"[%6d]", "[%-6d]", "[%06d]", "[%-06d]", "[%+06d]", "[% 06d]", "[%+ d]", "[%1d]"};
    for (int i = 0; i < 8; i++) {
        printf(formats[i], 58);
        printf(formats[i], -58);
        putchar('\n');
    }
    return 0;
}
