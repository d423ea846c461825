/* strtoimax and strtoumax read 64 bits, and the PRI macros print them. */
#include <inttypes.h>
#include <stdio.h>

int main(void) {
    printf("%" PRIdMAX "\n", strtoimax("-6000000000", NULL, 10));
    printf("%" PRIxMAX "\n", strtoumax("0xFEDCBA9876543210", NULL, 0));
    return 0;
}
