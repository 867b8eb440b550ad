// All 64 KiB of LDS that AMD's devices give a block, and flat pointers into it.
// variants: -O3 | -O3 --offload-arch=gfx1100 | -O3 -mcode-object-version=4
// slow: version=4 gfx1100
#include "../check.h"

constexpr u32 threads = 64, words = 16384;

__attribute__((noinline)) __device__ void add_to(u32* anywhere, u32 value) { atomicAdd(anywhere, value); }

__global__ __launch_bounds__(threads) void exchange(u32* out, u32 count) {
    extern __shared__ u32 lds[];
    u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x, stride = count / threads;
    u32 other = (threadIdx.x + 33) % threads, *result = out + block * threads + threadIdx.x;
    lds[stride * threadIdx.x + stride - 1] = mix(block + threadIdx.x);
    *result = 0;
    __syncthreads();
    add_to(&lds[stride * other + stride - 1], block);
    __syncthreads();
    add_to(result, lds[stride * threadIdx.x + stride - 1]);
}

struct Exchange {
    dim3 grid;
    Buffer<u32> out{grid.x * grid.y * grid.z * threads};

    void launch(u32 count, hipStream_t stream = nullptr) { exchange<<<grid, threads, 4 * count, stream>>>(out.dev, count); }
    void check() { out.expect("out", [](u32 i) { return mix(i / threads + i % threads) + i / threads; }); }
};

CASE(is_reported_and_is_the_most) {
    CHECK_EQ(attribute(hipDeviceAttributeMaxSharedMemoryPerBlock), 4 * words);
    Exchange small{3};
    small.launch(words + 1);
    HIP_GIVES(hipErrorInvalidValue, hipGetLastError());
    small.launch(threads);
    small.check();
}

CASE(in_large_grids_on_several_streams) {
    Exchange all[] = {{2500}, {{50, 30, 2}}, {{7, 5, 40}}};
    for (Exchange& each : all) each.launch(words, new_stream());
    for (Exchange& each : all) each.check();
}
