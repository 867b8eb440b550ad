// The baseline for outside test suites: a HIP runtime that runs no kernel and reports success.
//
// Memory is the host's, and copies and fills work. scripts/suites defines every other function as `return 0`.
// With IDLE_RUNTIME_FULL set, device allocations fail, which makes ggml name its cases without computing them.

#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr size_t MEMORY = size_t{8} << 30, ALIGNMENT = 256;
constexpr int WAVE = 32, THREADS = 1024, LDS = 64 << 10, PROCESSORS = 8;

hipError_t allocate(void** out, size_t bytes) {
    // calloc leaves large blocks untouched. Its own pointer is kept just below the aligned one.
    char* block = static_cast<char*>(calloc(1, bytes + ALIGNMENT));
    if (!block) return hipErrorOutOfMemory;
    *out = block + ALIGNMENT - reinterpret_cast<uintptr_t>(block) % ALIGNMENT;
    static_cast<void**>(*out)[-1] = block;
    return hipSuccess;
}

hipError_t release(void* pointer) {
    if (pointer) free(static_cast<void**>(pointer)[-1]);
    return hipSuccess;
}

hipError_t copy(void* to, const void* from, size_t bytes) {
    memmove(to, from, bytes);
    return hipSuccess;
}

template <class T> hipError_t give(T* out, T value) {
    *out = value;
    return hipSuccess;
}

// Programs compare handles with null, and never look inside.
template <class T> hipError_t handle(T** out) {
    static char anything;
    return give(out, reinterpret_cast<T*>(&anything));
}

}  // namespace

hipError_t hipMalloc(void** out, size_t bytes) {
    return getenv("IDLE_RUNTIME_FULL") ? hipErrorOutOfMemory : allocate(out, bytes);
}
hipError_t hipMallocManaged(void** out, size_t bytes, unsigned) { return allocate(out, bytes); }
hipError_t hipHostMalloc(void** out, size_t bytes, unsigned) { return allocate(out, bytes); }
hipError_t hipFree(void* pointer) { return release(pointer); }
hipError_t hipHostFree(void* pointer) { return release(pointer); }
hipError_t hipMemGetInfo(size_t* available, size_t* total) { return give(available, *total = MEMORY); }

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind) { return copy(to, from, bytes); }
hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind, hipStream_t) {
    return copy(to, from, bytes);
}
hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind, hipStream_t) {
    return copy(to, from, bytes);
}
hipError_t hipMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t rows,
                            hipMemcpyKind, hipStream_t) {
    for (size_t row = 0; row < rows; row++)
        memmove(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, width);
    return hipSuccess;
}
hipError_t hipMemset(void* to, int value, size_t bytes) {
    memset(to, value, bytes);
    return hipSuccess;
}
hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t) { return hipMemset(to, value, bytes); }

hipError_t hipGetDeviceCount(int* count) { return give(count, 1); }
hipError_t hipGetDevice(int* device) { return give(device, 0); }
hipError_t hipGetDeviceProperties(hipDeviceProp_t* out, int) {
    *out = {};
    snprintf(out->name, sizeof out->name, "idle runtime");
    snprintf(out->gcnArchName, sizeof out->gcnArchName, "%s", getenv("HIPVK_ARCH"));
    out->totalGlobalMem = MEMORY;
    out->sharedMemPerBlock = out->sharedMemPerBlockOptin = out->maxSharedMemoryPerMultiProcessor = LDS;
    out->warpSize = WAVE;
    out->maxThreadsPerBlock = out->maxThreadsPerMultiProcessor = THREADS;
    out->multiProcessorCount = PROCESSORS;
    for (int axis = 0; axis < 3; axis++) out->maxThreadsDim[axis] = THREADS, out->maxGridSize[axis] = INT32_MAX;
    return hipSuccess;
}
hipError_t hipDeviceGetAttribute(int* out, hipDeviceAttribute_t attribute, int) {
    switch (attribute) {
    case hipDeviceAttributeWarpSize: return give(out, WAVE);
    case hipDeviceAttributeMaxThreadsPerBlock: return give(out, THREADS);
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return give(out, LDS);
    case hipDeviceAttributeMultiprocessorCount: return give(out, PROCESSORS);
    default: return give(out, 0);
    }
}
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int, size_t) {
    return give(blocks, 1);
}
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block, const void*, size_t, int limit) {
    *grid = PROCESSORS;
    return give(block, limit ? limit : THREADS);
}

hipError_t hipStreamCreate(hipStream_t* out) { return handle(out); }
hipError_t hipStreamCreateWithFlags(hipStream_t* out, unsigned) { return handle(out); }
hipError_t hipStreamGetFlags(hipStream_t, unsigned* flags) { return give(flags, 0u); }
hipError_t hipEventCreateWithFlags(hipEvent_t* out, unsigned) { return handle(out); }
hipError_t hipLaunchHostFunc(hipStream_t, hipHostFn_t function, void* argument) {
    function(argument);
    return hipSuccess;
}

const char* hipGetErrorName(hipError_t) { return "an error"; }
const char* hipGetErrorString(hipError_t) { return "an error"; }
