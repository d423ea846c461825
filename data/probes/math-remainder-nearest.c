/* remainder goes to the nearest multiple, and to the even one on a tie. */
#include <math.h>
#include <stdio.h>

int main(void) {
    for (int x = -6; x <= 10; x++) printf("%d:%d\n", x, (int)remainder(x, 4));
    return 0;
}
