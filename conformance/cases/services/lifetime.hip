// Constructors and destructors of device code, which run when it is loaded and unloaded.
// variants: -O3 | -O3 --offload-arch=gfx1100 -mcode-object-version=4
// slow: version=4
// module: lifetime.module.hip
#include "../check.h"
#include "lifetime.module.hip"

CASE(constructors_run_once_and_in_order) {
    Buffer<u32> out(2);
    for (u32 wanted : {15, 16}) {
        advance<<<1, 1>>>(out.dev);
        out.expect("out", [&](u32 i) { return i ? poison<u32>() : wanted; });
    }
    u32* nowhere = nullptr;
    HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(last_words), &nowhere, sizeof nowhere));
}

CASE(destructors_run_at_unload) {
    char path[4096] = {};
    CHECK(readlink("/proc/self/exe", path, sizeof path - 4) > 0);
    hipModule_t module;
    hipFunction_t function;
    HIP_OK(hipModuleLoad(&module, strcat(path, ".co")));
    HIP_OK(hipModuleGetFunction(&function, module, "advance"));
    Buffer<u32> out(2);
    void* arguments[] = {&out.dev};
    HIP_OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    HIP_OK(hipModuleUnload(module));
    out.expect("out", [](u32 i) { return 15 + i; });
}
