// Chains and loops of WMMA, on integers so small that every order of summing is exact.
// variants: -O3 --offload-arch=gfx1100 -DLANES=32 | -O3 --offload-arch=gfx1100 -mwavefrontsize64 -DLANES=64
// also-without: fast_plain_matrices cooperative_matrix
// slow: LANES=64 cooperative_matrix bytes_of_each_sign half_sums_in_uneven_waves

// HIP 6.2's headers refuse wave64 on RDNA. Nothing here uses their idea of the wave size.
#undef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 32

#include "../check.h"

#ifndef __HIP_DEVICE_COMPILE__
#define WMMA(name, ...) {}
#elif LANES == 32
#define WMMA(name, ...) __builtin_amdgcn_wmma_##name##_w32(__VA_ARGS__)
#else
#define WMMA(name, ...) __builtin_amdgcn_wmma_##name##_w64(__VA_ARGS__)
#endif

constexpr u32 GROUPS = LANES / 16, ROWS = 16 / GROUPS, STEPS = 3;

template <class T, int count> using Vector = T __attribute__((ext_vector_type(count)));
using Halves = Vector<_Float16, 16>;

// Factors lie as 16 rows of A, then 16 columns of B, for each step.
inline i32 small(u32 i) { return i32(mix(i) % 7) - 3; }

template <class F> i32 product(u32 step, u32 cell, F element) {
    i32 sum = 0;
    for (u32 k = 0; k < 16; k++) sum += element(512 * step + cell / 16 * 16 + k) * element(512 * step + 256 + cell % 16 * 16 + k);
    return sum;
}

__device__ inline u32 cell_of(u32 i) { return 16 * (threadIdx.x % LANES / 16 + GROUPS * i) + threadIdx.x % 16; }

// The sums are scaled between the steps, as in attention, and the factors come through LDS, B by single elements.
__global__ void scaled_sums(const _Float16* in, const float* scales, float* out, u32 steps) {
    alignas(32) __shared__ _Float16 left[256], right[256];
    Vector<float, ROWS> sums;
    for (u32 i = 0; i < ROWS; i++) sums[i] = cell_of(i);
    for (u32 step = 0; step < steps; step++) {
        __syncthreads();
        for (u32 i = threadIdx.x; i < 256; i += LANES) left[i] = in[512 * step + i], right[i % 16 * 16 + i / 16] = in[512 * step + 256 + i];
        __syncthreads();
        Halves a = reinterpret_cast<Halves*>(left)[threadIdx.x % 16], b;
        for (u32 k = 0; k < 16; k++) b[k] = right[16 * k + threadIdx.x % 16];
        sums = WMMA(f32_16x16x16_f16, a, b, sums * scales[threadIdx.x % 16]);
    }
    for (u32 i = 0; i < ROWS; i++) out[cell_of(i)] = sums[i];
}

CASE(scaled_sums_in_a_loop) {
    Buffer<_Float16> in(512 * STEPS, small);
    Buffer<float> scales(16, small), out(256);
    for (u32 steps : {0u, STEPS}) {
        scaled_sums<<<1, LANES>>>(in.dev, scales.dev, out.dev, steps);
        out.expect("out", [&](u32 cell) {
            i32 sum = cell;
            for (u32 step = 0; step < steps; step++) sum = sum * small(cell % 16) + product(step, cell, small);
            return sum;
        });
    }
}

// A stays the same, each step's sums are seen, and the second wave takes fewer steps.
__global__ void half_sums(const Halves* in, float* out, u32 steps) {
    u32 wave = threadIdx.x / LANES;
    Halves a = in[threadIdx.x % 16];
    Vector<_Float16, 2 * ROWS> sums = 0;
    for (u32 step = 0; step < steps - wave; step++) {
        sums = WMMA(f16_16x16x16_f16, a, in[32 * step + 16 + threadIdx.x % 16], sums, false);
        for (u32 i = 0; i < ROWS; i++) out[256 * (STEPS * wave + step) + cell_of(i)] = sums[2 * i];
    }
}

CASE(half_sums_in_uneven_waves) {
    Buffer<_Float16> in(512 * STEPS, small);
    Buffer<float> out(256 * (2 * STEPS - 1));
    half_sums<<<1, 2 * LANES>>>(reinterpret_cast<Halves*>(in.dev), out.dev, STEPS);
    out.expect("out", [](u32 i) {
        i32 sum = 0;
        for (u32 step = 0; step <= i / 256 % STEPS; step++) sum += product(step, i % 256, [](u32 at) { return small(at % 512 < 256 ? at % 512 : at); });
        return sum;
    });
}

__global__ void byte_sums(const Vector<i32, 4>* in, i32* out) {
    Vector<i32, 4> a = in[threadIdx.x % 16], b = in[16 + threadIdx.x % 16];
    Vector<i32, ROWS> sums = INT32_MAX;
    sums = WMMA(i32_16x16x16_iu8, false, a, false, b, sums, false);
    for (u32 i = 0; i < ROWS; i++) out[cell_of(i)] = sums[i];
    sums = WMMA(i32_16x16x16_iu8, true, a, true, b, sums, false);
    sums = WMMA(i32_16x16x16_iu8, false, a, true, b, sums, false);
    for (u32 i = 0; i < ROWS; i++) out[256 + cell_of(i)] = sums[i];
}

CASE(bytes_of_each_sign_wrap) {
    Buffer<u8> in(512, mix);
    Buffer<i32> out(512);
    byte_sums<<<1, LANES>>>(reinterpret_cast<Vector<i32, 4>*>(in.dev), out.dev);
    out.expect("out", [](u32 i) {
        auto with = [&](bool a, bool b) -> u32 { return product(0, i % 256, [&](u32 at) -> i32 { return (at < 256 ? a : b) ? i8(mix(at)) : u8(mix(at)); }); };
        return i32(INT32_MAX + with(false, false) + (i < 256 ? 0 : with(true, true) + with(false, true)));
    });
}
