/* A negative * width means left-justify, and a negative * precision means none. */
#include <stdio.h>

int main(void) {
    printf("[%*d] [%*d] [%0*d] [%0*d]\n", 4, 7, -4, 7, 4, 7, -4, 7);
    printf("[%.*d] [%.*d] [%.*s] [%*.*s]\n", 3, 7, -1, 0, -1, "whole", 5, 2, "part");
    return 0;
}
