/* In the C locale strcoll orders like strcmp: capitals first, and digits not by value. */
#include <stdio.h>
#include <string.h>

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
    printf("%d %d %d %d\n", sign(strcoll("Zoo", "ant")), sign(strcoll("v10", "v9")), sign(strcoll("a", "")),
           strcoll("same", "same"));
    return 0;
}
