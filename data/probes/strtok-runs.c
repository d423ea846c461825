/* strtok skips runs of delimiters, takes a new set on each call, and stays at the end. */
#include <stdio.h>
#include <string.h>

static void show(const char *token) { printf("[%s]\n", token ? token : "none"); }

int main(void) {
    char text[] = ",,red,,green:blue,;", blank[] = ",,,";
    show(strtok(text, ","));
    show(strtok(NULL, ":"));
    show(strtok(NULL, ",;"));
    show(strtok(NULL, ",;"));
    show(strtok(NULL, ",;"));
    show(strtok(blank, ","));
    return 0;
}
