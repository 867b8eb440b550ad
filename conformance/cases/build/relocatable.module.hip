#include <hip/hip_runtime.h>

extern __device__ unsigned total;
__constant__ unsigned factor = 7;

__device__ unsigned scale(unsigned x) {
    atomicAdd(&total, x);
    return factor * x;
}

__global__ void read_total(unsigned* out) { *out = total; }
