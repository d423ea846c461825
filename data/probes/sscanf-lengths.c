/* hh, h and ll store exactly their own width. */
#include <stdio.h>

int main(void) {
    signed char bytes[2] = {9, 9};
    short shorts[2] = {9, 9};
    long long wide = 9;
    int items = sscanf("-100 -30000 -8000000000", "%hhd %hd %lld", bytes, shorts, &wide);
    printf("%d: %d %d, %d %d, %lld\n", items, bytes[0], bytes[1], shorts[0], shorts[1], wide);
    return 0;
}
