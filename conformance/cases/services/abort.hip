// assert and abort in kernels: the message, the error, and the waves that are left behind.
// variants: -O3 | -O3 --offload-arch=gfx1100 -mcode-object-version=6
// slow: :assert_prints HIPVK_DISABLE version=6
#include <assert.h>

#include "capture.h"

__global__ void checked_store(u32* out, u32 forbidden) {
    assert(global_id() != forbidden);
    out[global_id()] = global_id();
}

// Gives what went to standard error, and makes the device usable again.
template <class F> SLOW char* failure_of(F launch) {
    Capture capture(stderr);
    launch();
    hipError_t status = hipDeviceSynchronize();
    char* text = capture.end();
    HIP_GIVES(hipErrorLaunchFailure, status);
    void* memory;
    HIP_GIVES(hipErrorLaunchFailure, hipMalloc(&memory, 4));
    HIP_OK(hipDeviceReset());
    return text;
}

SLOW u32* zeros(u32 count) {
    u32* memory;
    HIP_OK(hipMalloc(&memory, 4 * count));
    HIP_OK(hipMemset(memory, 0, 4 * count));
    return memory;
}

CASE(assert_prints_and_fails) {
    char* text = failure_of([] { checked_store<<<4, 64>>>(zeros(256), 77); });
    const char* wanted = "abort.hip:9: void checked_store(u32 *, u32): Device-side assertion `global_id() != forbidden' failed.\n";
    if (!strstr(text, wanted)) fail("got: %s", text);
    Buffer<u32> out(256);
    checked_store<<<4, 64>>>(out.dev, 256);
    out.expect("out", [](u32 i) { return i; });
}

__global__ void abort_before_barrier(u32* out) {
    __shared__ u32 value;
    if (threadIdx.x == 40) abort();
    if (threadIdx.x == 0) value = 1;
    __syncthreads();
    out[threadIdx.x] = value;
}

CASE(abort_fails) { failure_of([] { abort_before_barrier<<<1, 128>>>(zeros(128)); }); }

__global__ void wait_for_aborted(u32* flag) {
    if (blockIdx.x == 0) abort();
    // The bound is only a guard for the test: it takes minutes to reach.
    for (u32 turn = 0; turn < 0xf0000000 && !__atomic_load_n(flag, __ATOMIC_RELAXED); turn++) {}
}

CASE(abort_ends_the_waves_that_wait) { failure_of([] { wait_for_aborted<<<8, 32>>>(zeros(1)); }); }
