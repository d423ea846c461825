/* Reaching the end of main returns 0, whatever the last call returned; argv ends with NULL. */
#include <stdio.h>

int main(int argc, char **argv) { printf("argc=%d terminated=%d\n", argc, argv[argc] == NULL); }
