/* strstr restarts inside a partial match, and finds the empty needle at the start. */
#include <stdio.h>
#include <string.h>

static void find(const char *text, const char *needle) {
    const char *hit = strstr(text, needle);
    printf("[%s] in [%s]: %d\n", needle, text, hit ? (int)(hit - text) : -1);
}

int main(void) {
    find("aaab", "aab");
    find("xyxyxyz", "xyxyz");
    find("tail", "il");
    find("tail", "ils");
    find("tail", "");
    find("", "");
    find("", "a");
    return 0;
}
