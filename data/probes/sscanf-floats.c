/* %f stores a float and %lf a double; each of e, f and g reads every notation. */
#include <stdio.h>

int main(void) {
    float narrow[2] = {0, 9};
    double plain = 0, scaled = 0;
    int items = sscanf("-.75 12 625E-2", "%f %le %lg", narrow, &plain, &scaled);
    printf("%d: %d %d %d %d\n", items, narrow[0] == -0.75f, narrow[1] == 9, plain == 12, scaled == 6.25);
    return 0;
}
