/* A pipe gives a short read of what it holds, then 0 once its writer is closed. */
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    char text[16] = "";
    if (pipe(ends) || write(ends[1], "ab", 2) != 2 || write(ends[1], "c", 1) != 1 || close(ends[1])) return 2;
    int got = (int)read(ends[0], text, 15);
    printf("%d %s\n", got, text);
    printf("%d\n", (int)read(ends[0], text, 15));
    return 0;
}
