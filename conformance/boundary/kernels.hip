// Device code for the programs in this folder that a host compiler builds.
#include <hip/hip_runtime.h>

static __device__ int added;
// The compiler keeps a device variable's name to this file.
int& offset = added;

extern "C" __global__ void fill(long long* out, long long value) { out[threadIdx.x] = value + added; }
