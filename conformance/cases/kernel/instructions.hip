// Instructions that plain C++ seldom compiles to, each against a formula on the host.
// variants: -O3 | -O3 -mwavefrontsize64
// slow: wavefrontsize64

// HIP 6.2's headers refuse wave64 on RDNA. Nothing here uses their idea of the wave size.
constexpr unsigned lanes = __AMDGCN_WAVEFRONT_SIZE;
#undef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 32

#include "../check.h"

#ifdef __HIP_DEVICE_COMPILE__
#define EITHER(device, ...) u32(device)
#else
#define EITHER(device, ...) u32(__VA_ARGS__)
#endif

// `text` writes %0, which starts as c, from %1 = a, %2 = b and %3 = c.
#define VECTOR(text) ({ u32 d = c; asm volatile(text : "+&v"(d) : "v"(a), "v"(b), "v"(c)); d; })
#define CHECK_VECTOR(text, ...) out.put(EITHER(VECTOR(text), __VA_ARGS__), text)

#ifdef __GFX9__
#define NO_CARRY
#else
#define NO_CARRY "nc_"
#endif

inline i64 limit(i64 x, i64 low, i64 high) { return x < low ? low : x > high ? high : x; }
inline u32 halves(u32 low, u32 high) { return (low & 0xffff) | high << 16; }
template <class F> u32 sum_of(u32 count, F term) { return count ? sum_of(count - 1, term) + term(count - 1) : 0; }

BOTH inline u32 byte_products(u32 a, u32 b) {
    u32 sum = 0;
    for (u32 at = 0; at < 32; at += 8) sum += u8(a >> at) * u8(b >> at);
    return sum;
}

inline u32 selected_byte(u64 bytes, u8 selector) {
    if (selector < 8) return u8(bytes >> 8 * selector);
    return selector < 12 ? (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff : selector == 12 ? 0 : 0xff;
}

SAME_ON_HOST(bytes_and_fields, u32) {
    CHECK_VECTOR("v_and_b32 %0, 0x0f0f1f0f, %3\n v_perm_b32 %0, %1, %2, %0",
                 sum_of(4, [=](u32 i) { return selected_byte((u64)a << 32 | b, (c & 0x0f0f1f0f) >> 8 * i) << 8 * i; }));
    CHECK_VECTOR("v_alignbit_b32 %0, %1, %2, %3", ((u64)a << 32 | b) >> c % 32);
    CHECK_VECTOR("v_alignbyte_b32 %0, %1, %2, %3", ((u64)a << 32 | b) >> c % 4 * 8);
    CHECK_VECTOR("v_bfe_u32 %0, %1, %2, %3", a >> b % 32 & ((1u << c % 32) - 1));
    CHECK_VECTOR("v_bfe_i32 %0, %1, %2, %3", c % 32 ? i32(u32(i32(a) >> b % 32) << -c % 32) >> -c % 32 : 0);
    CHECK_VECTOR("v_bfm_b32 %0, %1, %2", ((1u << a % 32) - 1) << b % 32);
    CHECK_VECTOR("v_ffbh_i32 %0, %1", a + 1 < 2 ? -1 : __builtin_clrsb(a) + 1);
    CHECK_VECTOR("v_sad_u8 %0, %1, %2, %3", c + sum_of(4, [=](u32 i) { return abs(u8(a >> 8 * i) - u8(b >> 8 * i)); }));
#if defined(__gfx1010__) || defined(__gfx900__)
    PUT(c + byte_products(a, b));  // They have no dot products.
#else
    CHECK_VECTOR("v_dot4_u32_u8 %0, %1, %2, %3", c + byte_products(a, b));
#endif
    CHECK_VECTOR("v_mul_hi_i32_i24 %0, %1, %2", i64(i32(a << 8) >> 8) * (i32(b << 8) >> 8) >> 32);
}

SAME_ON_HOST(saturation_and_halves, u32) {
    CHECK_VECTOR("v_add_" NO_CARRY "u32 %0, %1, %2 clamp", limit((i64)a + b, 0, UINT32_MAX));
    CHECK_VECTOR("v_sub_" NO_CARRY "i32 %0, %1, %2 clamp", limit((i64)i32(a) - i32(b), INT32_MIN, INT32_MAX));
#ifdef __GFX9__
    // It zeroes the high half, which the later ones keep.
    CHECK_VECTOR("v_sub_u16 %0, %1, %2 clamp\n v_xor_b32 %0, %0, %3\n v_xor_b32_sdwa %0, %0, %3 src1_sel:WORD_0", 0);
#else
    CHECK_VECTOR("v_sub_nc_u16 %0, %1, %2 clamp", halves(limit(u16(a) - u16(b), 0, 0xffff), c >> 16));
#endif
    CHECK_VECTOR("v_mad_u16 %0, %1, %2, %3 op_sel:[1,0,0,1]", halves(c, (a >> 16) * b + c));
    CHECK_VECTOR("v_pk_add_i16 %0, %1, %2 clamp",
                 halves(limit(i16(a) + i16(b), -32768, 32767), limit(i16(a >> 16) + i16(b >> 16), -32768, 32767)));
    CHECK_VECTOR("v_pk_mad_u16 %0, %1, %2, %3 op_sel:[1,0,0] op_sel_hi:[0,1,1]",
                 halves((a >> 16) * b + c, a * (b >> 16) + (c >> 16)));
    CHECK_VECTOR("v_pk_ashrrev_i16 %0, %1, %2", halves(i16(b) >> a % 16, i16(b >> 16) >> (a >> 16) % 16));
    CHECK_VECTOR("v_cvt_pk_i16_i32 %0, %1, %2", halves(limit(i32(a), -32768, 32767), limit(i32(b), -32768, 32767)));
    CHECK_VECTOR("v_med3_i32 %0, %1, %2, %3", i32(a) < i32(b) ? limit(i32(c), i32(a), i32(b)) : limit(i32(c), i32(b), i32(a)));
}

inline u32 float_class(u32 bits) {
    u32 size = bits & 0x7fffffff, rank = (size > 0) + (size >= 0x800000) + (size == 0x7f800000);
    return size > 0x7f800000 ? size >> 22 & 1 : bits >> 31 ? 5 - rank : 6 + rank;
}

SAME_ON_HOST(float_classes, float) {
    u32 mask = mix(as<u32>(b));
    PUT(EITHER(__builtin_amdgcn_classf(a, mask), mask >> float_class(as<u32>(a)) & 1));
    PUT(EITHER(__builtin_amdgcn_classf(a, 0x2c9), 0x2c9 >> float_class(as<u32>(a)) & 1));
}

// ---- Between lanes ----

constexpr u32 threads = 64, moves = 10;

BOTH inline bool takes_part(u32 lane) { return mix(lane) % 5 != 0; }

__global__ void move_between_lanes(u32* out) {
    u32 x = threadIdx.x + 100, old = 7;
    out += threadIdx.x * moves;
    if (!takes_part(threadIdx.x)) return;
    out[0] = __builtin_amdgcn_update_dpp(old, x, 0x113, 0xf, 0xf, false);  // row_shr:3
    out[1] = __builtin_amdgcn_update_dpp(old, x, 0x102, 0xf, 0xf, true);   // row_shl:2
    out[2] = __builtin_amdgcn_update_dpp(old, x, 0x125, 0xf, 0x6, true);   // row_ror:5
    out[3] = __builtin_amdgcn_update_dpp(old, x, 0x1b, 0xa, 0xf, false);   // quad_perm:[3,2,1,0]
#ifdef __GFX9__
    out[4] = __builtin_amdgcn_update_dpp(old, x, 0x141, 0xf, 0xf, true);  // row_half_mirror
    out[5] = __builtin_amdgcn_ds_swizzle(x, 0x1f | 31 << 10);
#else
    out[4] = __builtin_amdgcn_mov_dpp8(x, 001234567);
    out[5] = __builtin_amdgcn_permlanex16(old, x, 0x89abcdef, 0x01234567, false, true);
#endif
    out[6] = __builtin_amdgcn_ds_swizzle(x, 0x1f | 9 << 10);
#if defined(__GFX9__) || defined(__GFX12__)
    u32 half = threadIdx.x & 32;  // These reach all 64 lanes.
#else
    u32 half = 0;
#endif
    out[7] = __builtin_amdgcn_ds_bpermute(4 * (half + threadIdx.x * 3 % 32), x);
    out[8] = __builtin_amdgcn_ds_permute(4 * (half + (threadIdx.x + 5) % 32), x);
    out[9] = __builtin_amdgcn_mbcnt_hi(0x55555555, __builtin_amdgcn_mbcnt_lo(0x55555555, 0)) % 16;
}

CASE(lane_permutations) {
    Buffer<u32> out(threads * moves);
    move_between_lanes<<<1, threads>>>(out.dev);
    out.expect("out", [](u32 index) -> u32 {
        u32 i = index / moves, row = i & ~15, half = i & ~31;
        auto from = [](u32 lane, u32 otherwise) { return takes_part(lane) ? lane + 100 : otherwise; };
        if (!takes_part(i)) return poison<u32>();
        const u32 wanted[moves] = {i % 16 >= 3 ? from(i - 3, 7) : 7,
                                   i % 16 < 14 ? from(i + 2, 0) : 0,
                                   i % 16 >= 4 && i % 16 < 12 ? from(row + (i - 5) % 16, 0) : 7,
                                   i & 16 ? from(i ^ 3, 7) : 7,
                                   from(i ^ 7, 0),
                                   from(i ^ 31, 0),
                                   from(i ^ 9, 0),
                                   from(half + i * 3 % 32, 0),
                                   from(half + (i - 5) % 32, 0),
                                   (i + 1) / 2 % 16};
        return wanted[index % moves];
    });
}

// ---- Memory ----

using Words = u32 __attribute__((ext_vector_type(4)));

__global__ void copy_through_buffers(const u32* in, u32* out, u32 in_bytes, u32 out_bytes) {
#ifdef __HIP_DEVICE_COMPILE__
    constexpr u32 raw = 0x31014000;
    auto source = __builtin_amdgcn_make_buffer_rsrc((void*)in, 0, in_bytes, raw);
    auto target = __builtin_amdgcn_make_buffer_rsrc(out, 0, out_bytes, raw);
    Words words = __builtin_amdgcn_raw_buffer_load_b128(source, 16 * threadIdx.x, 0, 0);
    __builtin_amdgcn_raw_buffer_store_b128(words, target, 16 * threadIdx.x, 0, 0);
#endif
}

CASE(buffers_check_each_word) {
    Buffer<u32> in(4 * threads, mix), out(4 * threads);
    // An aligned load is made whole, and another word by word.
    for (u32 skipped : {0, 1}) {
        copy_through_buffers<<<1, threads>>>(in.dev + skipped, out.dev, 4 * 101, 4 * 203);
        out.expect("out", [&](u32 i) { return i < 101 ? mix(i + skipped) : i < 203 ? 0 : poison<u32>(); });
    }
}

__global__ void mask_and_or(u32* out) {
    __shared__ u32 cells[4];
    if (threadIdx.x < 4) cells[threadIdx.x] = 0x55555555;
    __syncthreads();
    u32 address = u32(size_t(&cells[threadIdx.x % 4])), at = threadIdx.x / 4 * 2;
    asm volatile("ds_mskor_b32 %0, %1, %2\n s_waitcnt lgkmcnt(0)" ::"v"(address), "v"(3 << at), "v"(threadIdx.x % 4 << at)
                 : "memory");
    __syncthreads();
    if (threadIdx.x < 4) out[threadIdx.x] = cells[threadIdx.x];
}

CASE(contended_masked_update) {
    Buffer<u32> out(4);
    mask_and_or<<<1, threads>>>(out.dev);
    out.expect("out", [](u32 i) { return 0x55555555 * i; });
}

// ---- Matrices: gfx11 has an instruction, and the others a loop ----

BOTH inline float left(u32 row, u32 k) { return i32(mix(16 * row + k) % 17) - 8; }
BOTH inline float right(u32 k, u32 column) { return i32(mix(999 + 16 * k + column) % 13) - 6; }

BOTH inline float product(u32 row, u32 column) {
    float sum = row;
    for (u32 k = 0; k < 16; k++) sum += left(row, k) * right(k, column);
    return sum;
}

__global__ void multiply_matrices(float* out) {
    constexpr u32 groups = lanes / 16, rows = 16 / groups;
    u32 column = threadIdx.x % 16, first = threadIdx.x / 16 % groups;
    using Sums = float __attribute__((ext_vector_type(rows)));
    Sums sums;
#ifdef __GFX11__
    using Halves = _Float16 __attribute__((ext_vector_type(16)));
    Halves a, b;
    for (u32 k = 0; k < 16; k++) a[k] = left(column, k), b[k] = right(k, column);
    for (u32 i = 0; i < rows; i++) sums[i] = first + groups * i;
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
    sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, sums);
#else
    sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w64(a, b, sums);
#endif
#else
    for (u32 i = 0; i < rows; i++) sums[i] = product(first + groups * i, column);
#endif
    for (u32 i = 0; i < rows; i++) out[16 * (first + groups * i) + column] = sums[i];
}

CASE(matrix_product) {
    Buffer<float> out(256);
    multiply_matrices<<<1, threads>>>(out.dev);
    out.expect("out", [](u32 i) { return product(i / 16, i % 16); });
}
