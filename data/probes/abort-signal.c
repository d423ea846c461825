/* abort ends the process by SIGABRT, not by an exit status. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    puts("aborting");
    fflush(stdout);
    abort();
}
