/* The child gets a copy of memory, and waitpid decodes its exit status. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int value = 20, status = 0;
    pid_t child = fork();
    if (child < 0) return 2;
    if (child == 0) _exit(++value);
    if (waitpid(child, &status, 0) != child) return 3;
    printf("exited=%d status=%d value=%d\n", WIFEXITED(status) != 0, WEXITSTATUS(status), value);
    return 0;
}
