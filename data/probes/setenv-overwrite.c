/* setenv copies its value and honours the overwrite flag; getenv matches whole names only. */
#include <stdio.h>
#include <stdlib.h>

static void show(const char *name) {
    const char *value = getenv(name);
    printf("%s=[%s]\n", name, value ? value : "unset");
}

int main(void) {
    char value[] = "a=b";
    setenv("PROBE_NAME", value, 0);
    value[0] = '#';
    setenv("PROBE_NAME", "ignored", 0);
    show("PROBE_NAME");
    show("PROBE_NAM");
    show("PROBE_NAMES");
    setenv("PROBE_NAME", "", 1);
    show("PROBE_NAME");
    unsetenv("PROBE_NAME");
    show("PROBE_NAME");
    return 0;
}
