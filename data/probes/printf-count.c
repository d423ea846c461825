/* %n stores the count so far, at the width of its length modifier. */
#include <stdio.h>

int main(void) {
    int middle = -1;
    signed char narrow[2] = {-1, -1};
    long long wide = -1;
    printf("ab%n%5d%hhn.%lln\n", &middle, 1, narrow, &wide);
    printf("%d %d %d %lld\n", middle, narrow[0], narrow[1], wide);
    return 0;
}
