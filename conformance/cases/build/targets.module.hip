// Built twice, with ENTRY as the name of its one export.
#include <hip/hip_runtime.h>

static __device__ unsigned calls;

static __global__ void add_generation(unsigned* value) {
#ifdef __GFX11__
    *value += 1100 + ++calls;
#else
    *value += 1000 + ++calls;
#endif
}

extern "C" void ENTRY(unsigned* value) { add_generation<<<1, 1>>>(value); }
