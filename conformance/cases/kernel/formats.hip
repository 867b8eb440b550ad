// One program in each container: code object versions, compressed bundles, and several targets.
// variants: -O2 -mcode-object-version=4 | -O2 -mcode-object-version=5 | -O2 -mcode-object-version=6 -w | -O3 --offload-compress | -O3 --offload-arch=gfx803 --offload-arch=gfx1030 --offload-arch=gfx90a --offload-arch=gfx1100 | -O3 --offload-compress --offload-arch=gfx900 --offload-arch=gfx1030 | -O2 --offload-arch=gfx10-1-generic -mcode-object-version=6 -w | -O2 --offload-arch=gfx10-3-generic -mcode-object-version=6 -w | -O2 --offload-arch=gfx11-generic -mcode-object-version=6 -w
// slow: gfx10-1-generic gfx10-3-generic HIPVK_DISABLE version=5
// -w is there because clang 19 warns that version 6 is new.
#include "../check.h"

__device__ u32 bias[2] = {1000, 2000};
__device__ u32* bias_pointer = &bias[1];

// Version 4 finds the sizes in the dispatch packet, and later versions in hidden arguments.
__global__ void describe(u32* out) {
    __shared__ u32 fixed[60];
    extern __shared__ u32 dynamic[];
    u32 t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    u32 local[90];
    for (u32 k = 0; k < 90; k++) local[k] = k * t;
    fixed[t] = local[mix(t) % 90];
    dynamic[t] = *bias_pointer + block;
    __syncthreads();
    u32 values[] = {blockDim.x, blockDim.y, blockDim.z, gridDim.x, gridDim.y, gridDim.z, fixed[59 - t] + dynamic[59 - t], warpSize};
    for (u32 k = 0; k < 8; k++) out[(block * 60 + t) * 8 + k] = values[k];
}

CASE(sizes_variables_lds_and_scratch) {
    Buffer<u32> out(2 * 7 * 6 * 60 * 8);
    describe<<<dim3(2, 7, 6), dim3(5, 4, 3), 60 * 4>>>(out.dev);
    u32 wave = wave_size();
    out.expect("out", [&](u32 i) {
        u32 other = 59 - i / 8 % 60;
        u32 wanted[] = {5, 4, 3, 2, 7, 6, mix(other) % 90 * other + 2000 + i / 8 / 60, wave};
        return wanted[i % 8];
    });
}

// Makes flat pointers from the bases of the shared and private apertures.
__global__ void through_flat(u32* out) {
    __shared__ u32 shared[64];
    u32 t = threadIdx.x, local = 0;
    shared[t] = out[t] = 0;
    *opaque(t % 3 == 0 ? out + t : t % 3 == 1 ? shared + t : &local) = t;
    out[t] += 100 * shared[t] + 10000 * local;
}

CASE(flat_apertures) {
    Buffer<u32> out(64);
    through_flat<<<1, 64>>>(out.dev);
    out.expect("out", [](u32 t) { return t * (t % 3 == 0 ? 1 : t % 3 == 1 ? 100 : 10000); });
}
