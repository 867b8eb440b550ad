// A tool that wraps some calls of HIP and HSA through their tables, and prints them to stderr. It has rocprofiler-sdk's entry
// point, or with -DREGISTRAR that of rocprofiler-register.
#include <hip/hip_runtime.h>
#include <hip/hip_deprecated.h>
#include <hip/hip_gl_interop.h>
#include <hip/amd_detail/hip_api_trace.hpp>
#define AMD_INTERNAL_BUILD
#include <hsa/hsa_api_trace.h>

#include <cstdio>
#include <cstring>

static HipDispatchTable runtime;
static HipCompilerDispatchTable compiler;
static decltype(hsa_queue_create)* create_queue;

static void wrap(const char* name, void* table) {
    if (!strcmp(name, "hip_compiler")) {
        compiler = *(HipCompilerDispatchTable*)table;
        ((HipCompilerDispatchTable*)table)->__hipRegisterVar_fn = [](auto module, auto host, auto a, char* name, auto... rest) {
            fprintf(stderr, "__hipRegisterVar(%s)\n", name);
            compiler.__hipRegisterVar_fn(module, host, a, name, rest...);
        };
    } else if (!strcmp(name, "hip")) {
        runtime = *(HipDispatchTable*)table;
        ((HipDispatchTable*)table)->hipMalloc_fn = [](void** pointer, size_t size) {
            hipError_t status = runtime.hipMalloc_fn(pointer, size);
            fprintf(stderr, "hipMalloc(%zu) -> %d, %p\n", size, status, pointer ? *pointer : nullptr);
            return status;
        };
        ((HipDispatchTable*)table)->hipLaunchKernel_fn = [](const void* kernel, dim3 grid, dim3 block, auto... rest) {
            fprintf(stderr, "%s<<<%u, %u>>>\n", runtime.hipKernelNameRefByPtr_fn(kernel, nullptr), grid.x, block.x);
            return runtime.hipLaunchKernel_fn(kernel, grid, block, rest...);
        };
        ((HipDispatchTable*)table)->hipGetLastError_fn = [] { return runtime.hipGetLastError_fn(); };
    } else if (!strcmp(name, "hsa")) {
        create_queue = ((HsaApiTable*)table)->core_->hsa_queue_create_fn;
        ((HsaApiTable*)table)->core_->hsa_queue_create_fn = [](hsa_agent_t agent, uint32_t size, auto... rest) {
            fprintf(stderr, "hsa_queue_create(%#lx, %u)\n", agent.handle, size);
            return create_queue(agent, size, rest...);
        };
    }
}

#ifdef REGISTRAR
extern "C" int rocprofiler_register_library_api_table(const char* name, void*, uint32_t, void** tables, uint64_t, uint64_t* id) {
    wrap(name, tables[0]);
    return *id = 0;
}
#else
extern "C" void rocprofiler_configure() {}

extern "C" int rocprofiler_set_api_table(const char* name, uint64_t, uint64_t, void** tables, uint64_t) {
    wrap(name, tables[0]);
    return 0;
}
#endif
