// Bitcode, and the linkers of hipRTC and of the runtime.
#include <dlfcn.h>

#include "rtc.h"

static Bytes bitcode(hiprtcProgram program) {
    return part<hiprtcGetBitcodeSize, hiprtcGetBitcode>(compile(program, {"-fgpu-rdc"}));
}

static Bytes callee() { return bitcode(create("__device__ int f(int x) { return 10 + int(sqrtf(x * x * 49)); }")); }

static const char* const CALLER = "__device__ int f(int);\n"
                                  "extern \"C\" __global__ void k(int* out) { out[threadIdx.x] = f(threadIdx.x); }\n"
                                  "static __global__ void hidden(int* out) { out[threadIdx.x] = -f(threadIdx.x); }";

// Clang's offload bundle, with one entry for the device.
static Bytes bundled(Bytes code) {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    char* data = zeroed<char>(512 + code.size);
    u64 table[] = {1, 512, code.size, (u64)sprintf(data + 56, "hip-amdgcn-amd-amdhsa--%s", properties.gcnArchName)};
    memcpy(data, "__CLANG_OFFLOAD_BUNDLE__", 24);
    memcpy(data + 24, table, sizeof table);
    memcpy(data + 512, code.data, code.size);
    return {data, 512 + code.size};
}

static const char* archived(Bytes member) {
    FILE* file = fopen("library.a", "wb");
    fprintf(file, "!<arch>\n%-16s%-12d%-6d%-6d%-8d%-10zu`\n", "member.bc/", 0, 0, 0, 644, member.size);
    fwrite(member.data, 1, member.size, file);
    fclose(file);
    return "library.a";
}

CASE(hiprtc) {
    hiprtcProgram program = create(CALLER);
    RTC_OK(hiprtcAddNameExpression(program, "hidden"));
    Bytes caller = bitcode(program);
    const char* hidden;
    RTC_OK(hiprtcGetLoweredName(program, "hidden", &hidden));

    char errors[200];
    const char* words[] = {"-mllvm", "-inline-threshold=1"};
    hiprtcJIT_option options[] = {HIPRTC_JIT_ERROR_LOG_BUFFER, HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                                  HIPRTC_JIT_IR_TO_ISA_OPT_EXT, HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT};
    void* values[] = {errors, (void*)sizeof errors, words, (void*)2};
    hiprtcLinkState linker;
    RTC_OK(hiprtcLinkCreate(4, options, values, &linker));
    RTC_OK(hiprtcLinkAddData(linker, HIPRTC_JIT_INPUT_LLVM_BITCODE, caller.data, caller.size, "a", 0, nullptr, nullptr));
    void* code;
    size_t size;
    RTC_GIVES(HIPRTC_ERROR_LINKING, hiprtcLinkComplete(linker, &code, &size));
    if (!strstr(errors, "undefined") || !strstr(errors, "f(int)")) fail("the log is: %s", errors);

    const auto archive = HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE;
    RTC_GIVES(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE, hiprtcLinkAddFile(linker, archive, "absent", 0, nullptr, nullptr));
    RTC_GIVES(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE, hiprtcLinkAddData(linker, archive, words, 8, "", 0, nullptr, nullptr));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcLinkAddData(linker, HIPRTC_JIT_INPUT_PTX, words, 8, "", 0, nullptr, nullptr));
    RTC_OK(hiprtcLinkAddFile(linker, archive, archived(bundled(callee())), 0, nullptr, nullptr));
    if (hiprtcLinkComplete(linker, &code, &size) != HIPRTC_SUCCESS) fail("it does not link: %s", errors), stop();
    hipModule_t module = load(memcpy(malloc(size), code, size));
    RTC_OK(hiprtcLinkDestroy(linker));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcLinkDestroy(linker));
    RTC_GIVES(HIPRTC_ERROR_INVALID_INPUT, hiprtcLinkComplete(linker, &code, &size));
    check_kernel(module, "k", 10, 7);
    check_kernel(module, hidden, -10, -7);
}

// ROCm 6.4 added these, so the headers and the library that the cases are built with lack them.
template <class... Arguments> static hipError_t call(const char* name, Arguments... arguments) {
    return ((hipError_t(*)(Arguments...))dlsym(RTLD_DEFAULT, name))(arguments...);
}

CASE(runtime) {
    const int plain = 100, bundle = 101, spirv = 103;
    Bytes caller = bundled(bitcode(create(CALLER)));
    void *linker, *code;
    size_t size;
    HIP_GIVES(hipErrorInvalidValue, call("hipLinkCreate", 1, nullptr, nullptr, &linker));
    HIP_OK(call("hipLinkCreate", 0, nullptr, nullptr, &linker));
    HIP_GIVES(hipErrorInvalidImage, call("hipLinkAddData", linker, bundle, nullptr, caller.size, "", 0, nullptr, nullptr));
    HIP_GIVES(hipErrorNotSupported, call("hipLinkAddData", linker, spirv, caller.data, caller.size, "", 0, nullptr, nullptr));
    HIP_OK(call("hipLinkAddData", linker, bundle, caller.data, caller.size, "", 0, nullptr, nullptr));
    FILE* file = fopen("f.ll", "w");
    fputs("target triple = \"amdgcn-amd-amdhsa\"\n"
          "define hidden i32 @_Z1fi(i32 %x) {\n %y = mul i32 %x, 7\n %z = add i32 %y, 10\n ret i32 %z\n}", file);
    fclose(file);
    HIP_OK(call("hipLinkAddFile", linker, plain, "f.ll", 0, nullptr, nullptr));
    HIP_OK(call("hipLinkComplete", linker, &code, &size));
    check_kernel(load(code), "k", 10, 7);
    HIP_OK(call("hipLinkDestroy", linker));
    HIP_GIVES(hipErrorInvalidValue, call("hipLinkDestroy", linker));
    HIP_GIVES(hipErrorInvalidHandle, call("hipLinkAddFile", linker, plain, "f.ll", 0, nullptr, nullptr));
}
