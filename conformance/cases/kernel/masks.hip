// The warp functions that take a mask, and the clocks.
// variants: -O3 | -O3 --offload-arch=gfx1100
#define HIP_ENABLE_WARP_SYNC_BUILTINS
// The functions check their masks with assertions, which would be most of the code.
#define NDEBUG
#include "../check.h"

constexpr u32 threads = 64, results = 12;

BOTH u32 value_of(u32 thread) { return mix(thread) % 5; }
BOTH bool is_low(u32 lane) { return lane % 16 < 8; }

// Groups of eight lanes take turns at two branches, each with its own mask.
template <u32 salt> __device__ void call_all(u64 mask, u64* out) {
    u32 id = threadIdx.x + salt;
    int value = value_of(threadIdx.x), same;
    *out++ = __activemask();
    *out++ = __ballot_sync(mask, value > 1);
    *out++ = __any_sync(mask, value == 4 && threadIdx.x < 12);
    *out++ = __all_sync(mask, threadIdx.x != 44);
    *out++ = __shfl_sync(mask, id, 3, 8);
    *out++ = __shfl_up_sync(mask, id, 2, 8);
    *out++ = __shfl_down_sync(mask, (double)id, 3, 8);
    *out++ = __shfl_xor_sync(mask, (u64)id << 32, 5) >> 32;
    *out++ = __match_any(value);
    *out++ = __match_any_sync(mask, (u64)value << 40);
    *out++ = __match_all(threadIdx.x / 56, &same) + same;
    *out++ = __match_all_sync(mask, value, &same) + same;
}

__global__ __launch_bounds__(threads) void divergent(u64* out) {
    bool low = is_low(threadIdx.x);
    u64 lows = __ballot(low), highs = __ballot(!low);
    if (low) call_all<100>(lows, out + results * threadIdx.x);
    else call_all<200>(highs, out + results * threadIdx.x);
}

CASE(under_divergence) {
    Buffer<u64> out(threads * results);
    divergent<<<1, threads>>>(out.dev);
    u32 wave = wave_size();
    out.expect("out", [&](u32 i) -> u64 {
        u32 me = i / results, id = me + (is_low(me) ? 100 : 200);
        auto where = [&](auto test) {
            u64 mask = 0;
            for (u32 lane = 0; lane < wave; lane++) mask |= u64(is_low(lane) == is_low(me) && test(me - me % wave + lane)) << lane;
            return mask;
        };
        u64 all = where([](u32) { return true; }), alike = where([&](u32 t) { return value_of(t) == value_of(me); });
        switch (i % results) {
        case 0: return all;
        case 1: return where([](u32 t) { return value_of(t) > 1; });
        case 2: return where([](u32 t) { return value_of(t) == 4 && t < 12; }) != 0;
        case 3: return where([](u32 t) { return t != 44; }) == all;
        case 4: return id - me % 8 + 3;
        case 5: return me % 8 >= 2 ? id - 2 : id;
        case 6: return me % 8 < 5 ? id + 3 : id;
        case 7: return id - me + (me ^ 5);
        case 10: return where([&](u32 t) { return t / 56 == me / 56; }) == all ? all + 1 : 0;
        case 11: return alike == all ? all + 1 : 0;
        default: return alike;
        }
    });
}

__global__ void time_work(i64* out, u32 turns) {
    i64 wall = wall_clock64(), cycles = clock64();
    u32 x = threadIdx.x;
    for (u32 i = 0; i < turns; i++) x = opaque(mix(x));
    out[0] = clock64() != cycles;
    out[1] = wall;
    out[2] = wall_clock64();
}

CASE(clocks_advance_within_and_between_kernels) {
    Buffer<i64> first(3), second(3);
    time_work<<<1, 1>>>(first.dev, 100000);
    time_work<<<1, 1>>>(second.dev, 100000);
    first.download();
    second.download();
    CHECK(first[0] || second[0]);
    CHECK(first[1] < first[2] && first[2] <= second[1] && second[1] < second[2]);
}

__global__ void pause_for(i64 ticks) {
    for (i64 start = wall_clock64(); wall_clock64() - start < ticks;) {}
}

CASE(a_kernel_that_only_watches_the_clock_still_waits) {
    // The first launch compiles, which must not count.
    pause_for<<<1, 1>>>(0);
    finish();
    double start = now_ms();
    pause_for<<<1, 1>>>(50ll * attribute(hipDeviceAttributeWallClockRate));
    finish();
    CHECK(now_ms() - start >= 49);
}
