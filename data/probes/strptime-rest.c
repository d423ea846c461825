/* strptime fills the fields that it reads, returns the rest, and refuses a month of 13. */
#include <stdio.h>
#include <time.h>

/* glibc declares it only for _XOPEN_SOURCE. */
char *strptime(const char *, const char *, struct tm *);

int main(void) {
    struct tm t = {0};
    const char *rest = strptime("7 Mar 1994 6:05!", "%d %b %Y %H:%M", &t);
    printf("%d %d %d %d %d rest=%s\n", t.tm_mday, t.tm_mon, t.tm_year, t.tm_hour, t.tm_min, rest ? rest : "none");
    rest = strptime("13/", "%m/", &t);
    printf("refused=%d\n", rest == NULL);
    return 0;
}
