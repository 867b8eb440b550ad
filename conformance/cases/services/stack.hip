// hipLimitStackSize, with calls whose depth no compiler can know.
// variants: -O3 | -O3 --offload-arch=gfx1100
// slow: gfx1100
#include "../check.h"

#define CALLED __attribute__((noinline)) BOTH

struct Step {
    CALLED virtual u32 next(u32 depth, u32 x) const;
};
using Function = u32 (*)(const Step&, u32, u32);

// Its array must outlive the deeper calls.
CALLED u32 descend(const Step& step, u32 depth, u32 x) {
    volatile u32 kept[8];
    for (u32 i = 0; i < 8; i++) kept[i] = x + i;
    u32 below = depth == 0 ? 0 : depth % 2 ? descend(step, depth - 1, mix(x)) : step.next(depth - 1, mix(x));
    return 3 * below + kept[below % 8];
}

CALLED u32 Step::next(u32 depth, u32 x) const {
    volatile Function function = descend;
    return function(*this, depth, x) + 1;
}

__global__ __launch_bounds__(32) void recurse(u32* out, u32 depth) {
    out[threadIdx.x] = descend(Step(), depth - threadIdx.x % 4, threadIdx.x);
}

CASE(a_larger_stack_holds_a_deeper_recursion) {
    Buffer<u32> out(32);
    for (u32 depth : {4, 100}) {
        if (depth > 4) HIP_OK(hipDeviceSetLimit(hipLimitStackSize, 16 << 10));
        recurse<<<1, 32>>>(out.dev, depth);
        out.expect("out", [&](u32 i) { return descend(Step(), depth - i % 4, i); });
    }
}

CASE(an_overflow_is_an_error) {
    u32* out;
    HIP_OK(hipMalloc(&out, 4 * 32));
    recurse<<<1, 32>>>(out, 1000000);
    CHECK(hipDeviceSynchronize() != hipSuccess);
}
