/* strcpy and strcat write the terminator and no more, also for empty strings, and return their target. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char to[] = "##########";
    int returned = strcpy(to, "") == to;
    returned += strcat(to, "") == to;
    returned += strcat(to, "one") == to;
    returned += strcat(to, "+2") == to;
    for (int i = 0; i < 10; i++) putchar(to[i] ? to[i] : '0');
    printf(" returned=%d\n", returned);
    return 0;
}
