// The kernels that modules.hip loads.
#include <hip/hip_runtime.h>

__device__ int offsets[3] = {100, 200, 300};

extern "C" __global__ void combine(char scale, int* out, short shift, double factor) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = scale * int(threadIdx.x) + shift + int(factor * blockIdx.x) + offsets[1];
}

extern "C" __global__ void reverse(int* data) {
    extern __shared__ int shared[];
    shared[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ __launch_bounds__(64) void advance() { offsets[1] += 1; }
