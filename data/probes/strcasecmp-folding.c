/* strcasecmp folds to lower case, so an underscore sorts before every letter. */
#include <stdio.h>
#include <strings.h>

static int sign(int n) { return (n > 0) - (n < 0); }

int main(void) {
    printf("equal=%d\n", strcasecmp("MiXed", "mIxED"));
    printf("underscore=%d %d\n", sign(strcasecmp("_", "A")), sign(strcasecmp("_", "a")));
    printf("not letters=%d %d\n", sign(strcasecmp("[", "{")), sign(strcasecmp("@", "`")));
    printf("limit=%d %d\n", strncasecmp("HEADer", "heading", 4), sign(strncasecmp("HEADer", "heading", 5)));
    return 0;
}
