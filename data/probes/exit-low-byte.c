/* The parent sees the low eight bits of what main returns. */
int main(void) { return 256 + 42; }
