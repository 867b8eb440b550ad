// A program, or with -DLIBRARY=name a library, that reports how the runtime treats it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef OPEN
static void* runtime;
#define CALL(name) ((__typeof__(name)*)dlsym(runtime, #name))
#else
#define CALL(name) name
#endif

static void fail(void) { CALL(hipGetProcAddress)(NULL, NULL, 600, 0, NULL); }

// From HIP 7 on, an error outlives a later success.
static const char* last_error_rule(void) {
    void* function;
    fail();
    CALL(hipGetProcAddress)("hipInit", &function, 600, 0, NULL);
    return CALL(hipGetLastError)() == hipErrorInvalidValue ? "kept" : "reset";
}

#ifdef LIBRARY
const char* LIBRARY(void) {
    const char* rule = last_error_rule();
    fail();
    return rule;
}
#else
const char* five(void);
const char* seven(void);

static void at_exit(void) { printf(" exit:%s\n", last_error_rule()); }

int main(void) {
#ifdef OPEN
    runtime = dlopen(OPEN, RTLD_NOW | RTLD_LOCAL);
    if (!runtime) return puts(dlerror()), 1;
    // The runtime has threads and exit handlers, so it outlives its last handle, and keeps its state.
    fail();
    dlclose(runtime);
    runtime = dlopen(OPEN, RTLD_NOW | RTLD_LOCAL);
    if (CALL(hipGetLastError)() != hipErrorInvalidValue) return puts("the runtime was unloaded"), 1;
#endif
    atexit(at_exit);
    void* function = NULL;
    Dl_info info;
    CALL(hipGetProcAddress)("hipGetLastError", &function, 600, 0, NULL);
    if (!dladdr(function, &info)) return 1;
    printf("%s main:%s", basename(info.dli_fname), last_error_rule());
#ifdef MIXED
    printf(" five:%s", five());
    printf(" shared:%d", hipGetLastError());
    printf(" seven:%s", seven());
    printf(" shared:%d", hipGetLastError());
#endif
    return 0;
}
#endif
