/* rmdir refuses a directory until it is empty, and chdir changes what a relative path means. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    if (mkdir("outer", 0700) || chdir("outer") || mkdir("inner", 0700) || chdir("..")) return 2;
    printf("full=%d\n", rmdir("outer"));
    printf("inner=%d\n", rmdir("outer/inner"));
    printf("empty=%d\n", rmdir("outer"));
    printf("gone=%d\n", chdir("outer"));
    return 0;
}
