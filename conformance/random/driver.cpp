// driver CODE_OBJECT STACK_BYTES SECONDS LAUNCH...: runs each kernel and writes SEED.out. Stops at the first error.
#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include "launch.h"

#define HIP(call) \
    if (hipError_t error = call; error != hipSuccess) fail(std::string(#call ": ") + hipGetErrorName(error))

static void* upload(const std::vector<uint32_t>& words) {
    void* buffer;
    HIP(hipMalloc(&buffer, words.size() * 4));
    HIP(hipMemcpy(buffer, words.data(), words.size() * 4, hipMemcpyHostToDevice));
    return buffer;
}

int main(int argc, char** argv) {
    if (argc < 5) fail("usage: driver CODE_OBJECT STACK_BYTES SECONDS LAUNCH...");
    hipModule_t module;
    HIP(hipModuleLoad(&module, argv[1]));
    HIP(hipDeviceSetLimit(hipLimitStackSize, atoi(argv[2])));
    for (int i = 4; i < argc; i++) {
        alarm(atoi(argv[3]));
        const Launch launch(argv[i]);
        hipFunction_t kernel;
        HIP(hipModuleGetFunction(&kernel, module, launch.name().c_str()));
        std::vector<uint32_t> output = launch.initial_output();
        void *in = upload(launch.input()), *out = upload(output);
        uint32_t narrow = launch.narrow_argument();
        uint64_t wide = launch.wide_argument();
        void* arguments[] = {&in, &out, &narrow, &wide};
        HIP(hipModuleLaunchKernel(kernel, launch.blocks, 1, 1, launch.x, launch.y, launch.z, 0, 0, arguments, 0));
        HIP(hipMemcpy(output.data(), out, output.size() * 4, hipMemcpyDeviceToHost));
        HIP(hipFree(in));
        HIP(hipFree(out));
        launch.save(output);
    }
}
