#include <hip/hip_runtime.h>

__device__ unsigned state = 1;
__device__ unsigned* last_words;

__attribute__((constructor(102))) __device__ void second() { state *= 5; }
__attribute__((constructor(101))) __device__ void first() { state += 2; }
__attribute__((destructor)) __device__ void last() {
    if (last_words) *last_words = state;
}

extern "C" __global__ void advance(unsigned* out) {
    out[0] = state++;
    last_words = out + 1;
}
