/* Neither a suppressed field nor %n counts as an item; %% matches a percent sign. */
#include <stdio.h>

int main(void) {
    int value = 0, before = -1, after = -1;
    int items = sscanf("skip  75% done", "%*s%n%d%%%n", &before, &value, &after);
    printf("items=%d value=%d before=%d after=%d\n", items, value, before, after);
    return 0;
}
