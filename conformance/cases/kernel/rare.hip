// Instructions that only builtins and assembly reach, each against a model on the host.
// variants: -O3 --offload-arch=gfx1010 -DGFX=10 -DLANES=32 | -O3 --offload-arch=gfx1100 -DGFX=11 -DLANES=32 | -O3 --offload-arch=gfx1100 -mwavefrontsize64 -DGFX=11 -DLANES=64
// also-without: fast_plain_matrices
// slow: LANES=64 fast_plain_matrices

// HIP 6.2's headers refuse wave64 on RDNA. Nothing here uses their idea of the wave size.
#undef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 32

#include "../check.h"

#ifdef __HIP_DEVICE_COMPILE__
#define EITHER(device, ...) (device)
#define ON_DEVICE(...) __VA_ARGS__
#else
#define EITHER(device, ...) (__VA_ARGS__)
#define ON_DEVICE(...)
#endif

template <class T, int count> using Vector = T __attribute__((ext_vector_type(count)));
using Words = Vector<u32, 4>;

// ---- Within a lane ----

// The face, s, t and twice the major axis.
inline float cube(float x, float y, float z, u32 which) {
    const float faces[6][4] = {{0, -z, -y, x}, {1, z, -y, x}, {2, x, z, y}, {3, x, -z, y}, {4, x, -y, z}, {5, -x, -y, z}};
    u32 face = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? 4 + (z < 0) : fabsf(y) >= fabsf(x) ? 2 + (y < 0) : x < 0;
    return faces[face][which] * (which == 3 ? 2 : 1);
}

SAME_ON_HOST(cube_maps_and_lighting, float) {
    bool numbers = a == a && b == b && c == c;
    PUT_IF(numbers, EITHER(__builtin_amdgcn_cubeid(a, b, c), cube(a, b, c, 0)));
    PUT_IF(numbers, EITHER(__builtin_amdgcn_cubesc(a, b, c), cube(a, b, c, 1)));
    PUT_IF(numbers, EITHER(__builtin_amdgcn_cubetc(a, b, c), cube(a, b, c, 2)));
    PUT_IF(numbers, EITHER(__builtin_amdgcn_cubema(a, b, c), cube(a, b, c, 3)));
    float lit = b <= -FLT_MAX || b != b || c <= 0 || c != c ? -FLT_MAX : a == 0 || b == 0 ? 0 : a * b;
    ON_DEVICE(asm("v_mullit_f32 %0, %1, %2, %3" : "=v"(lit) : "v"(a), "v"(b), "v"(c)));
    PUT(lit);
}

inline u32 distance(u64 bytes, u32 reference, u32 start, bool masked) {
    u32 sum = 0;
    for (u32 k = 0; k < 4; k++)
        if (u8 wanted = reference >> 8 * k; wanted || !masked) sum += abs(u8(bytes >> 8 * (start + k)) - wanted);
    return sum;
}

inline u64 packed_distances(u64 bytes, u32 reference, u64 sums, bool masked) {
    u64 result = 0;
    for (u32 k = 0; k < 4; k++) result |= u64(u16((sums >> 16 * k) + distance(bytes, reference, k, masked))) << 16 * k;
    return result;
}

SAME_ON_HOST(sliding_differences_and_saturation, u64) {
    PUT(u64(EITHER(__builtin_amdgcn_qsad_pk_u16_u8(a, b, c), packed_distances(a, b, c, false))));
    PUT(u64(EITHER(__builtin_amdgcn_mqsad_pk_u16_u8(a, b, c), packed_distances(a, b, c, true))));
    Words sums = {u32(c), u32(c >> 32), 7, ~0u};
    for (u32 k = 0; k < 4; k++) PUT(u32(EITHER(__builtin_amdgcn_mqsad_u32_u8(a, b, sums)[k], sums[k] + distance(a, b, k, true))));
    i64 sum;
    if (__builtin_add_overflow(i64(i32(a)) * i32(b), i64(c), &sum)) sum = i64(c) < 0 ? INT64_MIN : INT64_MAX;
    ON_DEVICE(asm("v_mad_i64_i32 %0, null, %1, %2, %3 clamp" : "=&v"(sum) : "v"(u32(a)), "v"(u32(b)), "v"(c)));
    PUT(sum);
}

// ---- Between lanes ----

__global__ void swizzle(u32* out) {
    u32 x = threadIdx.x;
    out += 6 * x;
    out[0] = __builtin_amdgcn_ds_swizzle(x, 0xe000);
    out[1] = __builtin_amdgcn_ds_swizzle(x, 0xe010);
    out[2] = __builtin_amdgcn_ds_swizzle(x, 0xc000 | 3 << 5);
    out[3] = __builtin_amdgcn_ds_swizzle(x, 0xc400 | 1 << 5 | 0x18);
    out[4] = __builtin_amdgcn_ds_swizzle(x, 0x8000 | 0x1b);
    // v40 + 1 from the next lane of the row goes to v42 + 1.
    asm volatile("v_mov_b32 v41, %1\n v_mov_b32 v40, 0\n s_mov_b32 m0, 1\n v_movrelsd_b32_dpp v42, v40 row_ror:15\n"
                 "v_mov_b32 %0, v43" : "=v"(out[5]) : "v"(x) : "v40", "v41", "v42", "v43");
}

CASE(fft_and_rotating_swizzles) {
    Buffer<u32> out(6 * 64);
    swizzle<<<1, 64>>>(out.dev);
    out.expect("out", [](u32 index) {
        u32 i = index / 6 % 32;
        const u32 wanted[] = {__builtin_bitreverse32(i) >> 27, (i & 16) | __builtin_bitreverse32(i) >> 28, (i + 3) % 32,
                              (i & 24) | (i - 1) % 8, i ^ 3, (i & 16) | (i + 1) % 16};
        return (index / 6 & 32) + wanted[index % 6];
    });
}

// ---- Memory ----

__global__ void count_and_spread(u32* out) {
    __shared__ u32 cells[2 + LANES];
    u32 t = threadIdx.x, base = u32(size_t(cells)), before = 0, after = 0, back;
    cells[1] = 1000;
    __syncthreads();
    if (t % 3)
        asm volatile("s_mov_b32 m0, %1\n s_nop 0\n ds_append %0 offset:4\n s_waitcnt lgkmcnt(0)" : "=v"(before) : "s"(base) : "memory");
    __syncthreads();
    if (t % 4 == 1)
        asm volatile("s_mov_b32 m0, %1\n s_nop 0\n ds_consume %0 offset:4\n s_waitcnt lgkmcnt(0)" : "=v"(after) : "s"(base) : "memory");
    asm volatile("s_mov_b32 m0, %2\n s_nop 0\n ds_write_addtid_b32 %1 offset:4\n ds_read_addtid_b32 %0\n s_waitcnt lgkmcnt(0)"
                 : "=&v"(back) : "v"(t * t), "s"(base + 4) : "memory");
    __syncthreads();
    out[4 * t] = before, out[4 * t + 1] = after, out[4 * t + 2] = back, out[4 * t + 3] = cells[2 + t];
}

CASE(append_consume_and_lane_addresses) {
    Buffer<u32> out(4 * LANES);
    count_and_spread<<<1, LANES>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 t = i / 4, appended = 1000 + LANES - (LANES + 2) / 3;
        const u32 wanted[] = {t % 3 ? 1000u : 0, t % 4 == 1 ? appended : 0, t ? (t - 1) * (t - 1) : appended - LANES / 4, t * t};
        return wanted[i % 4];
    });
}

// Each lane is a record of 16 bytes, interleaved by words in groups of 8. The last four records are out of range.
__global__ void through_swizzled_buffer(u32* memory, Words* out) {
    u32 t = threadIdx.x, swizzle = GFX == 10 ? 1u << 31 : 1u << 30, add_lane = 1 << 23;
    Words descriptor = {u32(size_t(memory)), u32(size_t(memory) >> 32) | 16 << 16 | swizzle, LANES - 4, 0x31014000 | add_lane};
    Words data = {t, t + 100, t + 200, t + 300};
    asm volatile("buffer_store_dwordx4 %0, off, %1, 0\n s_waitcnt_vscnt null, 0" ::"v"(data), "s"(descriptor) : "memory");
    descriptor.w &= ~add_lane;
    asm volatile("buffer_load_dwordx4 %0, %1, %2, 0 idxen\n s_waitcnt vmcnt(0)" : "=&v"(data) : "v"(t ^ 9), "s"(descriptor) : "memory");
    out[t] = data;
}

CASE(swizzled_buffers) {
    Buffer<u32> memory(4 * LANES), out(4 * LANES);
    through_swizzled_buffer<<<1, LANES>>>(memory.dev, (Words*)out.dev);
    memory.expect("memory", [](u32 i) {
        u32 record = i / 32 * 8 + i % 8;
        return record < LANES - 4 ? record + i / 8 % 4 * 100 : poison<u32>();
    });
    out.expect("out", [](u32 i) { return (i / 4 ^ 9) < LANES - 4 ? (i / 4 ^ 9) + i % 4 * 100 : 0; });
}

#if GFX == 10
__global__ void write_scalars(u32* cells, u64 pair) {
    u32 old = 5, back;
    asm volatile("s_store_dwordx2 %3, %2, 4\n s_waitcnt lgkmcnt(0)\n s_load_dword %1, %2, 8\n s_atomic_add %0, %2, 0 glc\n"
                 "s_waitcnt lgkmcnt(0)\n s_dcache_wb" : "+&s"(old), "=&s"(back) : "s"(cells), "s"(pair) : "memory");
    cells[3 + threadIdx.x] = old + back;
}

CASE(scalar_stores_and_atomics) {
    Buffer<u32> cells(3 + LANES, [](u32) { return 10; });
    write_scalars<<<1, LANES>>>(cells.dev, 300ull << 32 | 200);
    cells.expect("cells", [](u32 i) { return i == 0 ? 15 : i < 3 ? 100 + 100 * i : 310; });
}

__global__ void move_a_byte(u32* x) {
    asm volatile("v_mov_b32 v41, %0\n v_mov_b32 v43, -1\n s_mov_b32 m0, 1\n"
                 "v_movrelsd_b32_sdwa v42, v40 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2\n v_mov_b32 %0, v43"
                 : "+v"(*x) : : "v40", "v41", "v42", "v43");
}

CASE(indexed_byte_move) {
    Buffer<u32> x(1, [](u32) { return 0x12345678; });
    move_a_byte<<<1, 1>>>(x.dev);
    x.expect("x", [](u32) { return 0xffff34ff; });
}
#else
__global__ void copy_by_lane(const u32* in, u32* out) {
    u32 word;
    asm volatile("global_load_addtid_b32 %0, %1 offset:8\n s_waitcnt vmcnt(0)\n global_store_addtid_b32 %0, %2"
                 : "=&v"(word) : "s"(in), "s"(out) : "memory");
}

CASE(global_lane_addresses) {
    Buffer<u32> in(LANES + 2, mix), out(LANES);
    copy_by_lane<<<1, LANES>>>(in.dev, out.dev);
    out.expect("out", [](u32 i) { return mix(i + 2); });
}

// ---- Matrices of integers so small that every format holds their products ----

BOTH inline i32 left(u32 row, u32 k) { return i32(mix(16 * row + k) % 7) - 3; }
BOTH inline i32 right(u32 k, u32 column) { return mix(999 + 16 * k + column) % 5; }
BOTH inline i32 unsigned_right(u32 k, u32 column, u32 bits) { return right(k, column) + (1 << bits) - 5; }

#if LANES == 32
#define WMMA(name) __builtin_amdgcn_wmma_##name##_w32
#else
#define WMMA(name) __builtin_amdgcn_wmma_##name##_w64
#endif

__global__ void multiply(i32* out) {
#ifdef __HIP_DEVICE_COMPILE__
    constexpr u32 groups = LANES / 16, rows = 16 / groups;
    u32 column = threadIdx.x % 16, first = threadIdx.x / 16;
    auto brain = [](float x) { return i16(as<u32>(x) >> 16); };
    Vector<_Float16, 16> a_half, b_half;
    Vector<i16, 16> a_brain, b_brain;
    Vector<i32, 4> a_bytes = 0, b_bytes = 0;
    Vector<i32, 2> a_nibbles = 0, b_nibbles = 0;
#pragma unroll
    for (u32 k = 0; k < 16; k++) {
        i32 a = left(column, k), b = right(k, column);
        a_half[k] = a, b_half[k] = b, a_brain[k] = brain(a), b_brain[k] = brain(b);
        a_bytes[k / 4] |= (a & 255) << k % 4 * 8, b_bytes[k / 4] |= unsigned_right(k, column, 8) << k % 4 * 8;
        a_nibbles[k / 8] |= (a & 15) << k % 8 * 4, b_nibbles[k / 8] |= unsigned_right(k, column, 4) << k % 8 * 4;
    }
    Vector<float, rows> singles;
    Vector<i32, rows> integers;
    Vector<_Float16, 2 * rows> halves = 0;
    Vector<i16, 2 * rows> brains = 0;
#pragma unroll
    for (u32 i = 0; i < rows; i++) {
        u32 row = first + groups * i;
        singles[i] = row, integers[i] = row, halves[2 * i + 1] = row, brains[2 * i] = brain(row);
    }
    singles = WMMA(f32_16x16x16_bf16)(a_brain, b_brain, singles);
    halves = WMMA(f16_16x16x16_f16)(a_half, b_half, halves, true);
    brains = WMMA(bf16_16x16x16_bf16)(a_brain, b_brain, brains, false);
    auto bytes = WMMA(i32_16x16x16_iu8)(true, a_bytes, false, b_bytes, integers, false);
    auto nibbles = WMMA(i32_16x16x16_iu4)(true, a_nibbles, false, b_nibbles, integers + (INT32_MAX - 15), true);
#pragma unroll
    for (u32 i = 0; i < rows; i++) {
        i32* cell = out + 5 * (16 * (first + groups * i) + column);
        cell[0] = singles[i], cell[1] = halves[2 * i + 1], cell[2] = as<float>(u32(brains[2 * i]) << 16);
        cell[3] = bytes[i], cell[4] = nibbles[i];
    }
#endif
}

CASE(matrix_formats) {
    Buffer<i32> out(5 * 256);
    multiply<<<1, LANES>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 row = i / 5 / 16, column = i / 5 % 16, kind = i % 5;
        i64 sum = i64(row) + (kind == 4 ? INT32_MAX - 15 : 0);
        for (u32 k = 0; k < 16; k++) sum += left(row, k) * (kind < 3 ? right(k, column) : unsigned_right(k, column, kind == 3 ? 8 : 4));
        return sum > INT32_MAX ? INT32_MAX : sum;
    });
}
#endif

#if LANES == 64
// Each lane learns in which turn it ran.
__global__ void by_halves(u32* out, u32 first, u32 end) {
    u32 turn, saved, count = 0;
    if (threadIdx.x < first || threadIdx.x >= end) return;
    asm volatile("s_subvector_loop_begin %1, 2f\n1: s_add_u32 %2, %2, 1\n v_mov_b32 %0, %2\n s_subvector_loop_end %1, 1b\n2:"
                 : "=&v"(turn), "=&s"(saved), "+s"(count) : : "scc");
    out[threadIdx.x] = turn;
}

CASE(subvector_loops) {
    const u32 ranges[][2] = {{3, 60}, {0, 20}, {40, 64}};
    for (auto range : ranges) {
        Buffer<u32> out(64);
        by_halves<<<1, 64>>>(out.dev, range[0], range[1]);
        out.expect("out", [&](u32 i) { return i < range[0] || i >= range[1] ? poison<u32>() : 1 + (i >= 32 && range[0] < 32); });
    }
}
#endif
