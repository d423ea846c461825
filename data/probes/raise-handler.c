/* raise returns only after the handler has run, and an ignored signal does nothing. */
#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t caught;

static void handler(int number) { caught = number; }

int main(void) {
    signal(SIGTERM, handler);
    int result = raise(SIGTERM);
    printf("result=%d caught=%d\n", result, caught == SIGTERM);
    signal(SIGTERM, SIG_IGN);
    result = raise(SIGTERM);
    int was_ignored = signal(SIGTERM, SIG_DFL) == SIG_IGN;
    printf("result=%d was ignored=%d\n", result, was_ignored);
    return 0;
}
