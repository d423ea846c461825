/* hh and h convert the promoted argument back to char or short before printing. */
#include <stdio.h>

int main(void) {
    printf("%hhd %hhd %hhu %hhx\n", 127, 200, 257, -1);
    printf("%hd %hd %hu %hx\n", 32767, 40000, 65537, -1);
    return 0;
}
