/* sprintf returns the length without the terminator, so that calls can be chained. */
#include <stdio.h>

int main(void) {
    char line[] = "####################";
    int used = sprintf(line, "%s", "");
    for (int i = 8; i <= 11; i++) used += sprintf(line + used, "%d,", i);
    printf("%s used=%d next=%c\n", line, used, line[used + 1]);
    return 0;
}
