/* strxfrm measures with a null buffer, and its results order like the originals. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char first[128], second[128];
    size_t measured = strxfrm(NULL, "Pear", 0);
    size_t written = strxfrm(first, "Pear", sizeof first);
    strxfrm(second, "apple", sizeof second);
    printf("same length=%d terminated=%d\n", measured == written, strlen(first) == written);
    printf("ordered=%d\n", strcmp(first, second) < 0);
    return 0;
}
