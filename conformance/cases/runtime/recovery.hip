// Device reset, kernels that trap, and a fork after the first call.
#include "../check.h"

#include <sys/wait.h>

__device__ u32 variable = 5;

__global__ void take(u32* out) { *out = variable++; }

__global__ void trap_if(const u32* condition) {
    if (*condition) __builtin_trap();
}

static void expect_variable(u32 wanted) {
    Buffer<u32> out(1);
    take<<<1, 1>>>(out.dev);
    out.expect("variable", [&](u32) { return wanted; });
}

CASE(reset_destroys_what_the_program_made) {
    for (u32 round = 0; round < 3; round++) {
        expect_variable(5);
        expect_variable(6);
        void* memory;
        HIP_OK(hipMalloc(&memory, 1 << 20));
        hipStream_t stream = new_stream();
        HIP_OK(hipMemsetAsync(memory, 1, 1 << 20, stream));
        HIP_OK(hipDeviceReset());
        HIP_GIVES(hipErrorInvalidValue, hipFree(memory));
        HIP_GIVES(hipErrorContextIsDestroyed, hipStreamQuery(stream));
    }
}

// AMD's runtime may end the process instead, so the child's death by SIGABRT passes too.
static bool in_a_child() {
    pid_t child = fork();
    int status;
    if (child && waitpid(child, &status, 0)) CHECK(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
    return child == 0;
}

CASE(trap_is_an_error_until_reset) {
    if (!in_a_child()) return;
    u32* condition = coherent<u32>(1);
    trap_if<<<1, 1>>>(condition);
    finish();
    *condition = 1;
    trap_if<<<1, 1>>>(condition);
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
    void* memory;
    HIP_GIVES(hipErrorLaunchFailure, hipMalloc(&memory, 4));
    HIP_GIVES(hipErrorLaunchFailure, hipStreamQuery(nullptr));
    HIP_OK(hipDeviceReset());
    expect_variable(5);
}

// The copy's stream has only waited for the kernel's.
CASE(trap_fails_a_copy_on_another_stream) {
    if (!in_a_child()) return;
    for (u32 round = 0; round < 8; round++) {
        Buffer<u32>& condition = *new Buffer<u32>(1, zero);
        hipStream_t stream = new_stream();
        trap_if<<<1, 1, 0, stream>>>(condition.dev);
        HIP_OK(hipMemset(condition.dev, 1, 4));
        finish();
        trap_if<<<1, 1, 0, stream>>>(condition.dev);
        HIP_GIVES(hipErrorLaunchFailure, hipMemcpy(condition.host, condition.dev, 4, hipMemcpyDeviceToHost));
        HIP_OK(hipDeviceReset());
    }
}

// The Vulkan validation layer's exit handler waits for threads that the child does not have.
// no-layer: child_forked_after_first_use_can_exit
CASE(child_forked_after_first_use_can_exit) {
    // With an empty cache Mesa starts a thread to fill it, which its exit handler would wait for.
    setenv("MESA_SHADER_CACHE_DIR", "mesa", 1);
    expect_variable(5);
    pid_t child = fork();
    if (child == 0) exit(3);
    int status;
    waitpid(child, &status, 0);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 3);
    expect_variable(6);
}
