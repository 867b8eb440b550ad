// Two files whose device code is linked into one code object.
// variants: -O3 -fgpu-rdc | -O1 -fgpu-rdc --offload-arch=gfx1100
// linked: relocatable.module.hip
// slow: gfx1100
#include "../check.h"

__device__ u32 total = 1000;
extern __constant__ u32 factor;
__device__ u32 scale(u32 x);
__global__ void read_total(u32* out);

__global__ void apply(u32* out) { out[threadIdx.x] = scale(threadIdx.x) + factor; }

CASE(functions_variables_and_kernels_cross_files) {
    Buffer<u32> out(40), sum(1);
    u32 value = 9;
    HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(factor), &value, sizeof value));
    apply<<<1, 40>>>(out.dev);
    read_total<<<1, 1>>>(sum.dev);
    out.expect("out", [](u32 i) { return 9 * i + 9; });
    sum.expect("sum", [](u32) { return 1000 + 39 * 40 / 2; });
    HIP_OK(hipMemcpyFromSymbol(&value, HIP_SYMBOL(total), sizeof value));
    CHECK_EQ(value, sum[0]);
}
