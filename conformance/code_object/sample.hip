// One of each thing that a code object can describe.
#include <hip/hip_runtime.h>

__device__ int numbers[3] = {11, 22, 33};
__device__ int* last_number = &numbers[2];
__device__ char zeros[1000];
__constant__ int tunable[2] = {5, 6};

__device__ __noinline__ int square_of(int index) {
    static constexpr int squares[] = {0x7001, 0x7004, 0x7009, 0x7010, 0x7019, 0x7024, 0x7031, 0x7040};
    return squares[index];
}

extern "C" __global__ __launch_bounds__(128) void first(int* out, short bias, double scale) {
    __shared__ int tile[100];
    tile[threadIdx.x] = square_of(*last_number) + tunable[bias] + zeros[bias];
    __syncthreads();
    out[blockIdx.x * blockDim.x] = tile[bias] * scale;
}

extern "C" __global__ void second(int* out) { out[blockIdx.y] = threadIdx.y; }

extern "C" __global__ void talks(int value) { printf("value: %d\n", value); }

extern "C" __device__ __attribute__((constructor)) void construct() { zeros[0] = 1; }
