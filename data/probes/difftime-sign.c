/* difftime is signed, and does not overflow between distant moments. */
#include <stdio.h>
#include <time.h>

int main(void) {
    printf("%d %d\n", difftime(10, 70) == -60.0, difftime(2000000000, -2000000000) == 4e9);
    return 0;
}
