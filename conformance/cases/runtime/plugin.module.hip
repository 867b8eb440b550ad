// A library with a kernel and a variable of its own.
#include <hip/hip_runtime.h>

__device__ unsigned next = 7;

__global__ void take(unsigned* out) { *out = next++; }

extern "C" void launch(unsigned* out, hipStream_t stream) { take<<<1, 1, 0, stream>>>(out); }
