// At -O0 every function is called, every variable is on the stack, and every pointer is flat.
// variants: -O0 | -O0 --offload-arch=gfx1100 -mcode-object-version=4
// slow: :printing version=4
#include "../services/capture.h"

__global__ void sum_blocks(const u32* in, u32* sum) {
    __shared__ u32 partial[64];
    u32 lane = threadIdx.x;
    partial[lane] = in[blockIdx.x * 64 + lane];
    for (u32 step = 32; step > 0; step /= 2) {
        __syncthreads();
        if (lane < step) partial[lane] += partial[lane + step];
    }
    if (lane == 0) atomicAdd(sum, partial[0]);
}

CASE(reduction) {
    Buffer<u32> in(192, [](u32 i) { return i * i; }), sum(1, zero);
    sum_blocks<<<3, 64>>>(in.dev, sum.dev);
    sum.expect("sum", [](u32) { return 191 * 192 * 383 / 6; });
}

__global__ void greet(int n) { printf("%d\n", n); }

CASE(printing) { check_text(printed_by([] { greet<<<1, 2>>>(5); }), "5\n5\n"); }
