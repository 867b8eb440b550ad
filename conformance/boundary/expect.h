// Checks for the C and C++ programs in this folder. A failure ends the program.
#include <stdio.h>
#include <stdlib.h>

static void expect(long long got, long long wanted, const char* what, int line) {
    if (got == wanted) return;
    printf("line %d: %s: got %lld, wanted %lld\n", line, what, got, wanted);
    exit(1);
}

#define EXPECT(wanted, ...) expect((long long)(__VA_ARGS__), (long long)(wanted), #__VA_ARGS__, __LINE__)
#define OK(...) EXPECT(hipSuccess, __VA_ARGS__)
