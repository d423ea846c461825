/* atof reads a sign, a fraction and an exponent, and ignores what follows. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    printf("%d %d %d %d\n", atof(" -2.5e2px") == -250.0, atof("+.125") == 0.125, atof("1,5") == 1.0, atof("7E0") == 7.0);
    return 0;
}
