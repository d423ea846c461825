/* assert follows NDEBUG anew at each inclusion, and a disabled one evaluates nothing. */
#include <stdio.h>
#undef NDEBUG
#include <assert.h>

static int evaluated;

static void enabled(void) { assert(++evaluated); }

#define NDEBUG
#include <assert.h>

int main(void) {
    enabled();
    assert((evaluated += 10) == 0);
    printf("evaluated=%d\n", evaluated);
    return 0;
}
