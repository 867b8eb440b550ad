// Launches that are refused, stale handles, the last error, and the names of errors.
#include "../check.h"

__global__ __launch_bounds__(128) void count(u32* counter) { atomicAdd(counter, 1); }

CASE(launch_by_function) {
    Buffer<u32> counter(1, zero);
    void* pointers[] = {&counter.dev};
    HIP_OK(hipLaunchKernel((const void*)count, dim3(2, 3), dim3(5), pointers, 0, nullptr));
    hipLaunchKernelGGL(count, 1, 128, 0, nullptr, counter.dev);
    counter.expect("counter", [](u32) { return 158; });
    hipFuncAttributes attributes;
    HIP_OK(hipFuncGetAttributes(&attributes, (const void*)count));
    CHECK_EQ(attributes.maxThreadsPerBlock, 128);
    CHECK_EQ(attributes.sharedSizeBytes, 0);
}

CASE(refused_launches_run_nothing) {
    Buffer<u32> counter(1, zero);
    void* pointers[] = {&counter.dev};
    auto launch = [&](dim3 grid, dim3 block, size_t shared = 0) {
        return hipLaunchKernel((const void*)count, grid, block, pointers, shared, nullptr);
    };
    HIP_GIVES(hipErrorInvalidConfiguration, launch(0, 1));
    HIP_GIVES(hipErrorInvalidConfiguration, launch(1, dim3(1, 1, 0)));
    HIP_GIVES(hipErrorInvalidConfiguration, launch(1 << 26, 128));
    HIP_GIVES(hipErrorInvalidConfiguration, launch(dim3(~0u, ~0u, ~0u), 1));
    HIP_GIVES(hipErrorInvalidValue, launch(1, 1, 1 << 24));
    HIP_GIVES(hipErrorInvalidDeviceFunction, hipLaunchKernel((const void*)sleep_ms, 1, 1, pointers, 0, nullptr));
    // AMD's releases differ in the error that they give for a block that is too large.
    for (dim3 block : {dim3(129), dim3(1025), dim3(32, 32, 2)}) {
        hipError_t error = launch(1, block);
        CHECK(error == hipErrorInvalidValue || error == hipErrorInvalidConfiguration || error == hipErrorLaunchFailure);
        CHECK_EQ(hipGetLastError(), error);
    }
    count<<<0, 1>>>(counter.dev);
    CHECK_EQ(hipGetLastError(), hipErrorInvalidConfiguration);
    HIP_OK(launch(1, 3));
    counter.expect("counter", [](u32) { return 3; });
}

CASE(stale_handles) {
    hipStream_t stream = new_stream();
    hipEvent_t event = new_event();
    void *device, *pinned;
    HIP_OK(hipMalloc(&device, 100));
    HIP_OK(hipHostMalloc(&pinned, 100));
    HIP_OK(hipStreamDestroy(stream));
    HIP_OK(hipEventDestroy(event));
    HIP_OK(hipFree(device));
    HIP_OK(hipHostFree(pinned));

    HIP_GIVES(hipErrorContextIsDestroyed, hipStreamQuery(stream));
    HIP_GIVES(hipErrorContextIsDestroyed, hipStreamSynchronize(stream));
    HIP_GIVES(hipErrorContextIsDestroyed, hipStreamDestroy(stream));
    HIP_GIVES(hipErrorContextIsDestroyed, hipEventDestroy(event));
    HIP_GIVES(hipErrorInvalidValue, hipFree(device));
    HIP_GIVES(hipErrorInvalidValue, hipHostFree(pinned));
    HIP_GIVES(hipErrorInvalidValue, hipMemset(device, 0, 4));
}

CASE(null_and_foreign_handles) {
    int local = 0;
    HIP_OK(hipFree(nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipFree(&local));
    HIP_GIVES(hipErrorInvalidHandle, hipStreamDestroy(nullptr));
    HIP_GIVES(hipErrorInvalidHandle, hipEventRecord(nullptr, nullptr));
    HIP_GIVES(hipErrorInvalidHandle, hipEventDestroy(nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipStreamCreate(nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipEventCreate(nullptr));
}

CASE(last_error) {
    int device;
    CHECK_EQ(hipGetLastError(), hipSuccess);
    CHECK_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
    CHECK_EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
    // It belongs to the thread.
    on_threads<1>([](u32) {
        CHECK_EQ(hipGetLastError(), hipSuccess);
        CHECK_EQ(hipGetDevice(nullptr), hipErrorInvalidValue);
    });
    CHECK_EQ(hipGetLastError(), hipErrorInvalidDevice);
    CHECK_EQ(hipGetLastError(), hipSuccess);

    // Only from ROCm 7 does an error survive a later success.
    CHECK_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
    HIP_OK(hipGetDevice(&device));
    CHECK_EQ(hipGetLastError(), HIP_VERSION_MAJOR >= 7 ? hipErrorInvalidDevice : hipSuccess);
}

CASE(names_and_descriptions) {
#define DESCRIBED(error, text) CHECK(!strcmp(hipGetErrorName(error), #error) && !strcmp(hipGetErrorString(error), text))
    DESCRIBED(hipSuccess, "no error");
    DESCRIBED(hipErrorInvalidValue, "invalid argument");
    DESCRIBED(hipErrorOutOfMemory, "out of memory");
    DESCRIBED(hipErrorInvalidDevice, "invalid device ordinal");
    DESCRIBED(hipErrorInvalidHandle, "invalid resource handle");
    DESCRIBED(hipErrorNotReady, "device not ready");
    CHECK(!strcmp(hipGetErrorName(hipErrorNoBinaryForGpu), "hipErrorNoBinaryForGpu"));
    CHECK(!strcmp(hipGetErrorName(hipError_t(998)), "hipErrorUnknown"));
    CHECK(!strcmp(hipGetErrorString(hipError_t(998)), "unknown error"));
}
