/* getopt reads clustered options and attached values, stops at "--", and reports what it lacks. */
#include <stdio.h>
#include <unistd.h>

static void scan(int count, char **args) {
    int option;
    while ((option = getopt(count, args, ":abn:")) != -1)
        printf("%c %s %c\n", option, option == 'n' ? optarg : "-", option == '?' ? optopt : '-');
    printf("next=%d\n", optind);
}

int main(void) {
    char *args[] = {"tool", "-ab", "-n5", "-bn", "-a", "-z", "--", "-b", NULL};
    scan(8, args);
    return 0;
}
