// hipRTC's programs.
#include <signal.h>

#include "rtc.h"

CASE(headers_options_and_builtins) {
    const char* source = R"cu(
        #include <hip/hip_runtime.h>
        #include <hip/hip_fp16.h>
        #include <deep/one.h>
        #include "../two; $(x).h"
        #include "/no/such/folder/three.h"
        static_assert(std::is_same<uint32_t, unsigned>::value && sizeof(TEXT) == 12, "");
        extern "C" __global__ __launch_bounds__(64) void k(int* out) {
            float4 v = make_float4(sqrtf(ONE * 16), __half2float(__float2half(TWO)), THREE, 0);
            out[threadIdx.x] = int(v.x + v.y + v.z) + (FOUR) * __shfl(int(threadIdx.x), threadIdx.x);
        })cu";
    hiprtcProgram program = create(source, {"#include \"near.h\"", "#define ONE 1", "#define TWO 20", "#define THREE 300"},
                                   {"deep/one.h", "deep/near.h", "../two; $(x).h", "/no/such/folder/three.h"});
    // A shell would split, expand or run these.
    compile(program, {"-DFOUR=2 + 2", "-DTEXT=\"$HOME;`id`*\"", "-Wall", "-Werror", ""});
    CHECK_EQ(*log_of(program), 0);
    hipModule_t module = load(program);
    RTC_OK(hiprtcDestroyProgram(&program));
    check_kernel(module, "k", 324, 4);
}

CASE(the_target_is_the_devices_unless_named) {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    hiprtcProgram program = create("#pragma message(\"for \" __amdgcn_processor__)");
    CHECK(strstr(log_of(compile(program)), strtok(properties.gcnArchName, ":")));
    CHECK(strstr(log_of(compile(program, {"--gpu-architecture=gfx1012", "-mwavefrontsize64"})), "for gfx1012"));
}

CASE(standard_headers) {
    hiprtcProgram program = create(R"(
        #include <cmath>
        #include <cstdint>
        #include <type_traits>
        extern "C" __global__ void k(int* out) {
            std::int64_t base = std::is_pointer<int*>::value + std::integral_constant<uint8_t, 2>::value;
            out[threadIdx.x] = base + std::sqrt(4.f * threadIdx.x * threadIdx.x);
        })");
    check_kernel(load(compile(program)), "k", 3, 2);
}

CASE(name_expressions) {
    hiprtcProgram program = create(R"(
        namespace n { __device__ int base = 5; }
        template <int step, class T> __global__ void k(T* out) { out[threadIdx.x] = n::base + step * threadIdx.x; }
        // A last line with no end)");
    const char *kernel, *variable;
    RTC_OK(hiprtcAddNameExpression(program, "k<(1 + 2), int>"));
    RTC_OK(hiprtcAddNameExpression(program, "&n::base"));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcAddNameExpression(program, ""));
    CHECK(hiprtcGetLoweredName(program, "&n::base", &variable) != HIPRTC_SUCCESS);
    compile(program);
    RTC_OK(hiprtcGetLoweredName(program, "k<(1 + 2), int>", &kernel));
    RTC_OK(hiprtcGetLoweredName(program, "&n::base", &variable));
    CHECK(!strcmp(kernel, "_Z1kILi3EiEvPT0_") && !strcmp(variable, "_ZN1n4baseE"));
    RTC_GIVES(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID, hiprtcGetLoweredName(program, "k<4, int>", &kernel));

    hipModule_t module = load(program);
    hipDeviceptr_t address;
    size_t size;
    HIP_OK(hipModuleGetGlobal(&address, &size, module, variable));
    HIP_OK(hipMemsetD32(address, 70, 1));
    check_kernel(module, kernel, 70, 3);
}

CASE(the_log_has_the_compilers_diagnostics) {
    // Servers do this, and it takes the exit status of every child away.
    signal(SIGCHLD, SIG_IGN);
    hiprtcProgram program = create("#include \"h.h\"\n\n__global__ void k() { VALUE; }", {"#warning careful"}, {"h.h"});
    RTC_GIVES(HIPRTC_ERROR_COMPILATION, try_compile(program));
    CHECK(strstr(log_of(program), "a \"program\".cu:3:23: error: use of undeclared identifier 'VALUE'"));
    CHECK(strstr(log_of(program), "h.h:1:2: warning: careful"));
    CHECK_EQ((part<hiprtcGetCodeSize, hiprtcGetCode>(program).size), 0);
    RTC_GIVES(HIPRTC_ERROR_COMPILATION, try_compile(program, {"-DVALUE=", "--no-such-option"}));
    CHECK(strstr(log_of(program), "--no-such-option"));
    CHECK(!strstr(log_of(compile(program, {"-DVALUE="})), "error"));
    HIP_OK(hipGetLastError());
}

CASE(bad_arguments) {
    int major = 0, minor = -1;
    RTC_OK(hiprtcVersion(&major, &minor));
    CHECK(major == 9 && minor == 0);
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcVersion(&major, nullptr));
    CHECK(!strcmp(hiprtcGetErrorString(HIPRTC_ERROR_LINKING), "HIPRTC_ERROR_LINKING"));

    hiprtcProgram program = nullptr;
    const char* none[] = {nullptr};
    RTC_GIVES(HIPRTC_ERROR_INVALID_PROGRAM, hiprtcCreateProgram(nullptr, "x", "x", 0, nullptr, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcCreateProgram(&program, nullptr, "x", 0, nullptr, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcCreateProgram(&program, "x", "x", -1, none, none));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcCreateProgram(&program, "x", "x", 1, nullptr, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcCreateProgram(&program, "x", "x", 1, none, none));
    CHECK(!program);

    RTC_OK(hiprtcCreateProgram(&program, "x", nullptr, 0, nullptr, nullptr));
    size_t size;
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcCompileProgram(program, 1, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcGetCode(program, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcGetProgramLogSize(program, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_PROGRAM, hiprtcGetBitcodeSize(program, &size));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcDestroyProgram(nullptr));
    RTC_OK(hiprtcDestroyProgram(&program));
    RTC_GIVES(HIPRTC_ERROR_INVALID_PROGRAM, hiprtcDestroyProgram(&program));
    RTC_GIVES(HIPRTC_ERROR_INVALID_PROGRAM, try_compile(program));
}

CASE(with_no_compiler_the_log_says_what_to_do) {
    setenv("HIP_CLANG_PATH", "/no/such/folder", 1);
    hiprtcProgram program = create("__global__ void k() {}");
    RTC_GIVES(HIPRTC_ERROR_COMPILATION, try_compile(program));
    CHECK(strstr(log_of(program), "/no/such/folder") && strstr(log_of(program), "set ROCM_PATH"));
}
