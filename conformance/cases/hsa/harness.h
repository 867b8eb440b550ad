// check.h's cases and verdicts, for programs in C that know nothing of HIP.
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct Case {
    const char* name;
    void (*run)(void);
} cases[32];
static int case_count, failures;
static char** arguments;

#define CASE(title)                                                     \
    static void case_##title(void);                                     \
    __attribute__((constructor)) static void add_##title(void) {        \
        struct Case entry = {#title, case_##title};                     \
        cases[case_count++] = entry;                                    \
    }                                                                   \
    __attribute__((noinline, optnone)) static void case_##title(void)

static void stop(void) {
    fflush(stdout);
    _exit(1);
}

static void skip(const char* reason) {
    printf("skipped: %s\n", reason);
    exit(failures ? 1 : 77);
}

__attribute__((format(printf, 1, 2))) static void fail(const char* format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
    putchar('\n');
    fflush(stdout);
    if (__atomic_add_fetch(&failures, 1, __ATOMIC_RELAXED) >= 12) stop();
}

static void check_equal(long long got, long long wanted, const char* what, int line) {
    if (got != wanted) fail("line %d: %s: got %lld (0x%llx), wanted %lld (0x%llx)", line, what, got, got, wanted, wanted);
}

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail("line %d: not true: %s", __LINE__, #__VA_ARGS__))
#define CHECK_EQ(got, wanted) check_equal((long long)(got), (long long)(wanted), #got, __LINE__)

int main(int count, char** values) {
    arguments = values;
    for (int i = 0; i < case_count && count == 2; i++) {
        if (!strcmp(values[1], "--list")) puts(cases[i].name);
        if (!strcmp(values[1], cases[i].name)) return cases[i].run(), failures != 0;
    }
    if (count == 2 && !strcmp(values[1], "--list")) return 0;
    fprintf(stderr, "usage: %s --list | CASE\n", values[0]);
    return 2;
}
