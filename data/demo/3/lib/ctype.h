#include_next <ctype.h>
#undef isprint
static inline int toy_isprint(int c) { return isgraph(c) || c == ' '; }
#define isprint toy_isprint
