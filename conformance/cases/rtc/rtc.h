// What the hipRTC cases share.
#pragma once

#include <hip/hiprtc.h>

#include "../check.h"

#define RTC_GIVES(wanted, ...) check_equal((int)(__VA_ARGS__), (int)(wanted), #__VA_ARGS__, __LINE__)
#define RTC_OK(...) RTC_GIVES(HIPRTC_SUCCESS, __VA_ARGS__)

using Words = std::initializer_list<const char*>;

struct Bytes {
    char* data;
    size_t size;
};

inline hiprtcProgram create(const char* source, Words headers = {}, Words names = {}) {
    hiprtcProgram program;
    RTC_OK(hiprtcCreateProgram(&program, source, "a \"program\".cu", headers.size(), (const char**)headers.begin(),
                               (const char**)names.begin()));
    return program;
}

// The buffer is one byte longer than asked for, and that byte must stay as it is.
template <auto get_size, auto get> Bytes part(hiprtcProgram program) {
    size_t size = 0;
    RTC_OK(get_size(program, &size));
    char* data = (char*)memset(malloc(size + 1), 1, size + 1);
    RTC_OK(get(program, data));
    CHECK_EQ(data[size], 1);
    return {data, size};
}

inline const char* log_of(hiprtcProgram program) {
    Bytes log = part<hiprtcGetProgramLogSize, hiprtcGetProgramLog>(program);
    log.data[log.size] = 0;
    return log.data;
}

inline hiprtcResult try_compile(hiprtcProgram program, Words options = {}) {
    return hiprtcCompileProgram(program, options.size(), (const char**)options.begin());
}

inline hiprtcProgram compile(hiprtcProgram program, Words options = {}) {
    if (try_compile(program, options) != HIPRTC_SUCCESS) fail("it does not compile: %s", log_of(program)), stop();
    return program;
}

inline hipModule_t load(const void* code) {
    hipModule_t module;
    HIP_OK(hipModuleLoadData(&module, code));
    return module;
}

inline hipModule_t load(hiprtcProgram program) { return load(part<hiprtcGetCodeSize, hiprtcGetCode>(program).data); }

// Runs a kernel of one `int*` on four threads. Thread i must store `first + i * step`.
inline void check_kernel(hipModule_t module, const char* name, int first, int step) {
    hipFunction_t function;
    HIP_OK(hipModuleGetFunction(&function, module, name));
    Buffer<int> out(4);
    void* pointers[] = {&out.dev};
    HIP_OK(hipModuleLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, pointers, nullptr));
    int got[4];
    HIP_OK(hipMemcpy(got, out.dev, sizeof got, hipMemcpyDeviceToHost));
    for (int i = 0; i < 4; i++) CHECK_EQ(got[i], first + i * step);
}
