/* Infinity takes a sign, follows the case of the conversion, and is never padded with zeros. */
#include <stdio.h>

int main(void) {
    volatile double huge = 1e308;
    double infinity = huge * huge;
    char text[32];
    /* Either "inf" or "infinity" is allowed, so only the start is shown. */
    sprintf(text, "%f", -infinity);
    printf("%.4s\n", text);
    sprintf(text, "%+E", infinity);
    printf("%.4s\n", text);
    sprintf(text, "%012g", infinity);
    printf("[%.3s]\n", text);
    return 0;
}
