/* strchr and strrchr can find the terminator, and convert their int to char. */
#include <stdio.h>
#include <string.h>

static const char text[] = "a/b\xe9/c";

static int at(const char *hit) { return hit ? (int)(hit - text) : -1; }

int main(void) {
    static const int wanted[] = {'/', 'a', 'z', 0, 0xe9, 256 + '/'};
    for (int i = 0; i < 6; i++)
        printf("%d: first=%d last=%d\n", wanted[i], at(strchr(text, wanted[i])), at(strrchr(text, wanted[i])));
    return 0;
}
