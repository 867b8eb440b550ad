#include <hip/hip_runtime.h>

__device__ unsigned constructed;
__attribute__((constructor)) __device__ void construct() { constructed++; }

extern "C" __global__ void add(unsigned* words, size_t by) {
    words[blockIdx.x * blockDim.x + threadIdx.x] += by + 1000 * gridDim.x + constructed;
}

extern "C" __global__ void greet(size_t number) { printf("packet %d\n", (int)number); }
