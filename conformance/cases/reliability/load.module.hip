// Each load has a variable of its own.
#include <hip/hip_runtime.h>

__device__ unsigned offset = 7;

extern "C" __global__ void stamp(unsigned* out, unsigned number) { *out = number + offset++; }
