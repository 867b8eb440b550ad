// Prints what tool.cpp should print of it.
#include <hip/hip_runtime.h>
#include <hsa/hsa.h>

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

    // The last agent is a GPU.
    hsa_agent_t gpu;
    hsa_queue_t* queue;
    OK(hsa_init());
    OK(hsa_iterate_agents([](hsa_agent_t agent, void* last) { return *(hsa_agent_t*)last = agent, HSA_STATUS_SUCCESS; }, &gpu));
    OK(hsa_queue_create(gpu, 128, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, UINT32_MAX, UINT32_MAX, &queue));
    printf("hsa_queue_create(%#lx, 128)\n", gpu.handle);
    EXPECT(128, queue->size);
    OK(hsa_shut_down());
}
