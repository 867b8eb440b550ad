// Prints what tool.cpp should print of it.
#include <hip/hip_runtime.h>

#include "expect.h"

__device__ int total;

extern "C" __global__ void count() { atomicAdd(&total, 1); }

int main() {
    printf("__hipRegisterVar(total)\n");
    void* memory;
    OK(hipMalloc(&memory, 4321));
    printf("hipMalloc(4321) -> 0, %p\n", memory);

    hipError_t (*found)(void**, size_t);
    OK(hipGetProcAddress("hipMalloc", (void**)&found, 600, 0, nullptr));
    EXPECT(hipErrorInvalidValue, found(nullptr, 5));
    EXPECT(hipErrorInvalidValue, hipGetLastError());
    printf("hipMalloc(5) -> 1, %p\n", nullptr);

    count<<<3, 7>>>();
    printf("count<<<3, 7>>>\n");
    int threads;
    OK(hipMemcpyFromSymbol(&threads, total, sizeof threads));
    EXPECT(21, threads);
}
