// What Vega and Instinct code does differently, each against a formula on the host.
// variants: -O3 --offload-arch=gfx900 -DGFX=0x900 | -O3 --offload-arch=gfx908 -DGFX=0x908 | -O3 --offload-arch=gfx90a:xnack+ -DGFX=0x90a | -O3 --offload-arch=gfx942 -DGFX=0x942 -mllvm -amdgpu-kernarg-preload-count=8
// slow: gfx908 gfx90a 32x32x1f32 16x16x4i8 fp8_bf8
#include "../check.h"

#ifdef __HIP_DEVICE_COMPILE__
#define EITHER(device, ...) u32(device)
#else
#define EITHER(device, ...) u32(__VA_ARGS__)
#endif

// `text` writes %0, which starts as c, from %1 = a and %2 = b.
#define VECTOR(text) ({ u32 d = c; asm volatile(text : "+&v"(d) : "v"(a), "v"(b)); d; })
#define CHECK_VECTOR(text, ...) out.put(EITHER(VECTOR(text), __VA_ARGS__), text)

constexpr u32 lanes = 64;

__global__ void place(u32* out, u8 small, u64 wide, u16 half) {
    out[threadIdx.x + 5 * (threadIdx.y + 3 * (threadIdx.z + 2 * blockIdx.y))] =
        threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z + small + half + (wide >> 32) * warpSize;
}

CASE(arguments_and_the_device) {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    CHECK_EQ(strtoul(properties.gcnArchName + 3, nullptr, 16), GFX);
    CHECK_EQ(properties.warpSize, lanes);
    Buffer<u32> out(60);
    place<<<dim3(1, 2), dim3(5, 3, 2)>>>(out.dev, 7, 1000ull << 32, 300);
    out.expect("out", [](u32 i) { return i % 5 + i / 5 % 3 * 10 + i / 15 % 2 * 100 + 307 + 1000 * lanes; });
}

SAME_ON_HOST(high_halves, u32) {
    CHECK_VECTOR("v_subrev_u16 %0, %1, %2", u16(b - a));
    CHECK_VECTOR("v_mad_legacy_u16 %0, %1, %2, %0", u16(a * b + c));
    CHECK_VECTOR("v_mad_u16 %0, %1, %2, %0", (c & 0xffff0000) | u16(a * b + c));
    CHECK_VECTOR("v_add_i16 %0, %1, %2", (c & 0xffff0000) | u16(a + b));
}

__global__ void load_half(const u16* in, u32* out) {
    u32 x = 0x1234;
    asm volatile("global_load_short_d16_hi %0, %1, off\n s_waitcnt vmcnt(0)" : "+v"(x) : "v"(in));
    *out = x;
}

CASE(half_loads_follow_sramecc) {
    Buffer<u16> in(1, [](u32) { return 0xabcd; });
    Buffer<u32> out(1);
    load_half<<<1, 1>>>(in.dev, out.dev);
    out.expect("out", [](u32) { return GFX == 0x900 ? 0xabcd1234 : 0xabcd0000; });
}

constexpr u32 moves = 9;

BOTH inline bool takes_part(u32 lane) { return mix(lane) % 5 != 0 || lane % 16 == 15; }

__global__ void move_between_lanes(u32* out) {
    u32 x = threadIdx.x + 100, old = 7;
    out += threadIdx.x * moves;
    if (!takes_part(threadIdx.x)) return;
    out[0] = __builtin_amdgcn_update_dpp(old, x, 0x130, 0xf, 0xf, false);  // wave_shl:1
    out[1] = __builtin_amdgcn_update_dpp(old, x, 0x134, 0xf, 0xf, false);  // wave_rol:1
    out[2] = __builtin_amdgcn_update_dpp(old, x, 0x138, 0xf, 0xf, true);   // wave_shr:1
    out[3] = __builtin_amdgcn_update_dpp(old, x, 0x13c, 0xf, 0xf, false);  // wave_ror:1
    out[4] = __builtin_amdgcn_update_dpp(old, x, 0x142, 0xa, 0xf, false);  // row_bcast:15
    out[5] = __builtin_amdgcn_update_dpp(old, x, 0x143, 0xc, 0xf, false);  // row_bcast:31
    out[6] = __builtin_amdgcn_ds_bpermute(4 * 3 * threadIdx.x, x);
    out[7] = __builtin_amdgcn_ds_permute(4 * (threadIdx.x + 37), x);
    out[8] = __builtin_amdgcn_ds_swizzle(x, 0x1f | 9 << 10);
}

CASE(lane_permutations) {
    Buffer<u32> out(lanes * moves);
    move_between_lanes<<<1, lanes>>>(out.dev);
    out.expect("out", [](u32 index) -> u32 {
        u32 i = index / moves;
        auto from = [](u32 lane, u32 otherwise) { return lane < lanes && takes_part(lane) ? lane + 100 : otherwise; };
        if (!takes_part(i)) return poison<u32>();
        const u32 wanted[moves] = {from(i + 1, 7),           from((i + 1) % lanes, 7),         from(i - 1, 0),
                                   from((i - 1) % lanes, 7), i & 16 ? 99 + (i & ~15) : 7,      i >= 32 ? 131u : 7,
                                   from(3 * i % lanes, 0),   from((i - 37) % lanes, 0),        from(i ^ 9, 0)};
        return wanted[index % moves];
    });
}

using Table = u32 __attribute__((ext_vector_type(32)));

// The index is the same in all lanes, so the table stays in registers.
__global__ void index_registers(const Table* in, u32* out, u32 written, u32 read) {
    Table table = in[threadIdx.x];
    table[written] = 5;
    out[threadIdx.x] = table[read] + table[written ^ 1] + table[9];
}

CASE(indexed_registers) {
    Buffer<u32> in(32 * 4, mix), out(4);
    for (u32 written : {9, 30}) {
        index_registers<<<1, 4>>>((Table*)in.dev, out.dev, written, 30);
        auto at = [=](u32 lane, u32 i) { return i == written ? 5 : mix(32 * lane + i); };
        out.expect("out", [=](u32 lane) { return at(lane, 30) + at(lane, written ^ 1) + at(lane, 9); });
    }
}

#if GFX == 0x900
// Small integers, so that nothing is rounded.
SAME_ON_HOST(unfused_multiply_adds, u32) {
    _Float16 x = i32(a % 31) - 15, y = b % 29 + 1, z = c % 100 + 1;
    a = as<u16>(x), b = as<u16>(y) << 16 | as<u16>(y), c = 0x12340000 | as<u16>(z);
    CHECK_VECTOR("v_mac_f16 %0, %1, %2", 0x12340000 | as<u16>(_Float16(x * y + z)));
    CHECK_VECTOR("v_mad_mix_f32 %0, %1, %2, %0 op_sel:[0,1,0] op_sel_hi:[1,1,1]", as<u32>(float(x * y + z)));
}
#elif GFX >= 0x90a
using Pair = float __attribute__((ext_vector_type(2)));

#define PACKED(text) ({ Pair d; asm(text : "=v"(d) : "v"(Pair{a, b}), "v"(Pair{c, a})); d; })
#define CHECK_PACKED(text, low, high) \
    (out.put(as<float>(EITHER(as<u32>(float(PACKED(text).x)), as<u32>(low))), text), \
     out.put(as<float>(EITHER(as<u32>(float(PACKED(text).y)), as<u32>(high))), text))

SAME_ON_HOST(packed_singles, float) {
    CHECK_PACKED("v_pk_add_f32 %0, %1, %2 neg_hi:[0,1]", a + c, b - a);
    CHECK_PACKED("v_pk_mul_f32 %0, %1, 2.0 op_sel:[1,0] op_sel_hi:[0,0]", b * 2, a * 2);
    CHECK_PACKED("v_pk_fma_f32 %0, %1, %2, %1 op_sel:[0,0,1] neg_lo:[1,0,0]", fmaf(-a, c, b), fmaf(b, a, b));
    CHECK_PACKED("v_pk_mov_b32 %0, %1, %2 op_sel:[1,0]", b, c);
}

__global__ void add_atomically(double* sums, u32* halves) {
    __shared__ double shared;
    shared = 0;
    __syncthreads();
    unsafeAtomicAdd(&shared, double(threadIdx.x));
    __syncthreads();
    unsafeAtomicAdd(sums, shared);
    unsafeAtomicMax(sums + 1, double(threadIdx.x));
    asm volatile("global_atomic_pk_add_f16 %0, %1, off" ::"v"(halves), "v"(0x40003c00) : "memory");
}

CASE(float_atomics) {
    Buffer<double> sums(2, zero);
    Buffer<u32> halves(1, zero);
    add_atomically<<<1, 100>>>(sums.dev, halves.dev);
    sums.expect("sums", [](u32 i) { return i ? 99 : 495000; });
    halves.expect("halves", [](u32) { return as<u16>(_Float16(200)) << 16 | as<u16>(_Float16(100)); });
}
#endif

// ---- 8-bit floats ----

SLOW float from_float8(u8 code, int fraction) {
    int bias = fraction == 3 ? 8 : 16, exponent = (code & 0x7f) >> fraction, digits = code & ((1 << fraction) - 1);
    float size = ldexpf(exponent ? digits + (1 << fraction) : digits, (exponent ? exponent : 1) - bias - fraction);
    return code == 0x80 ? NAN : code & 0x80 ? -size : size;
}

#if GFX == 0x942
// The nearest by search, with one number past the largest to stand for overflow.
SLOW u8 to_float8(float x, int fraction) {
    auto value = [=](u32 code) { return code < 0x80 ? from_float8(code, fraction) : fraction == 3 ? 256. : 65536.; };
    if (!(fabsf(x) < value(0x80))) return 0x80;
    u32 code = 0;
    while (value(code + 1) <= fabsf(x)) code++;
    double middle = (value(code) + value(code + 1)) / 2;
    code += fabsf(x) > middle || (fabsf(x) == middle && code & 1);
    return code && x < 0 ? code | 0x80 : code;
}

__global__ void convert(const float* in, u32* narrowed, float* widened) {
    u32 i = global_id(), codes = __builtin_amdgcn_cvt_pk_fp8_f32(in[i], -in[i], 0, false);
    narrowed[i] = __builtin_amdgcn_cvt_pk_bf8_f32(in[i], -in[i], codes, true);
    widened[3 * i] = __builtin_amdgcn_cvt_f32_fp8(opaque(i << 8 | 1), 1);
    widened[3 * i + 1] = __builtin_amdgcn_cvt_f32_bf8(i, 0);
    widened[3 * i + 2] = __builtin_amdgcn_cvt_pk_f32_fp8(opaque(i << 24), true)[1];
}

CASE(eight_bit_floats) {
    // Every number, every tie, and the neighbours of both.
    Buffer<float> in(3 * 4096, [](u32 i) { return as<float>((i / 3 << 19) + (i % 3 == 2 ? 0x7ffff : i % 3)); });
    Buffer<u32> narrowed(in.size);
    Buffer<float> widened(3 * in.size);
    convert<<<in.size / lanes, lanes>>>(in.dev, narrowed.dev, widened.dev);
    narrowed.expect("narrowed", [&](u32 i) {
        return to_float8(in[i], 3) | to_float8(-in[i], 3) << 8 | to_float8(in[i], 2) << 16 | to_float8(-in[i], 2) << 24;
    });
    widened.expect("widened", [](u32 i) { return from_float8(i / 3, i % 3 == 1 ? 2 : 3); });
}
#endif

// ---- Matrices ----

#if GFX >= 0x908
enum Format { f64, f32, f16, bf16, int8, fp8, bf8 };

struct Shape {
    u32 size, depth, blocks;
    Format left, right;
    u32 cbsz = 0, abid = 0, blgp = 0;
};

// Each lane's registers, as bytes.
struct Registers {
    u8 a[8], b[8], sums[128];
};

// Stores a random number whose products and sums are exact, or a double that is not, and returns it.
SLOW double fill(u8* bytes, u32 index, Format format, u32 seed) {
    auto store = [=](auto value) { return memcpy(bytes + index * sizeof value, &value, sizeof value), value; };
    float whole = i32(mix(seed) % 31) - 15;
    switch (format) {
        case f64: return store(unit(seed));
        case f32: return store(whole);
        case f16: return store(_Float16(whole));
        case bf16: return store(u16(as<u32>(whole) >> 16)), whole;
        case int8: return store(i8(mix(seed)));
        default: return from_float8(store(u8((mix(seed) & 0x8f) | 0x40)), format == fp8 ? 3 : 2);
    }
}

SLOW void check_product(void (*kernel)(Registers*), Shape s) {
    Buffer<Registers> lane(lanes);
    const u32 n = s.size, run = s.depth * n * s.blocks / lanes, band = s.left == f64 ? 1 : 4;
    const u32 across = (lanes * band + n * n - 1) / (n * n), count = s.blocks * n * n;
    auto holder = [=](u32 block, u32 i, u32 k) { return i + n * (block + s.blocks * (k / run)); };
    double a[lanes][8], b[lanes][8], *wanted = zeroed<double>(count);
    for (u32 i = 0; i < lanes * run; i++) {
        a[i / run][i % run] = fill(lane[i / run].a, i % run, s.left, i);
        b[i / run][i % run] = fill(lane[i / run].b, i % run, s.right, ~i);
    }
    auto sum_at = [&](u32 index) {
        u32 block = index / (n * n), i = index / n % n, j = index % n;
        u32 element = block * (n * n / lanes) + i / (band * lanes / n) * band + i % band;
        return lane[j + n * (block % across + i / band % (lanes / n) * across)].sums + element * (band == 1 ? 8 : 4);
    };
    for (u32 index = 0; index < count; index++) {
        u32 block = index / (n * n), whole = index;
        if (s.left == int8) memcpy(sum_at(index), &whole, 4), wanted[index] = whole;
        else wanted[index] = fill(sum_at(index), 0, s.left == f64 ? f64 : f32, 5000 + index);
        for (u32 k = 0; k < s.depth; k++) {
            u32 left = holder((block >> s.cbsz << s.cbsz) + s.abid, index / n % n, k), right = holder(block, index % n, k);
            const u32 sources[] = {right, right % 32, right % 32 + 32, (right + 16) % lanes};
            right = s.blgp < 4 ? sources[s.blgp] : right % 16 + 16 * (s.blgp - 4);
            wanted[index] = fma(a[left][k % run], b[right][k % run], wanted[index]);
        }
    }
    lane.upload();
    kernel<<<1, lanes>>>(lane.dev);
    lane.download();
    for (u32 index = 0; index < count; index++) {
        u8* sum = sum_at(index);
        double got = s.left == f64 ? *(double*)sum : s.left == int8 ? double(*(i32*)sum) : *(float*)sum;
        check_element(got + 0., wanted[index] + 0., "sum", index);
    }
}

// gfx942 takes the names of gfx90a too.
#define PRODUCT(name, modifiers, Factor, words, ...)                                             \
    __global__ void name##_kernel(Registers* all) {                                              \
        using Sums = u32 __attribute__((ext_vector_type(words), aligned(4)));                    \
        Registers& own = all[threadIdx.x];                                                       \
        Sums sums = *(Sums*)own.sums;                                                            \
        asm("s_nop 4\n v_mfma_" #name " %0, %1, %2, %0 " modifiers "\n s_nop 15\n s_nop 3"       \
            : "+a"(sums) : "v"(*(Factor*)own.a), "v"(*(Factor*)own.b));                          \
        *(Sums*)own.sums = sums;                                                                 \
    }                                                                                            \
    CASE(matrix_##name) { check_product(name##_kernel, {__VA_ARGS__}); }

PRODUCT(f32_16x16x4f32, "", u32, 4, 16, 4, 1, f32, f32)
PRODUCT(f32_32x32x1f32, "blgp:2", u32, 32, 32, 1, 2, f32, f32, 0, 0, 2)
PRODUCT(f32_4x4x4f16, "cbsz:2 abid:1 blgp:3", u64, 4, 4, 4, 16, f16, f16, 2, 1, 3)
PRODUCT(i32_16x16x4i8, "blgp:6", u32, 16, 16, 4, 4, int8, int8, 0, 0, 6)
#if GFX >= 0x90a
PRODUCT(f32_16x16x16bf16_1k, "", u64, 4, 16, 16, 1, bf16, bf16)
PRODUCT(f64_16x16x4f64, "", u64, 8, 16, 4, 1, f64, f64)
PRODUCT(f64_4x4x4f64, "", u64, 2, 4, 4, 4, f64, f64)
#endif
#if GFX == 0x942
PRODUCT(f32_16x16x32_fp8_bf8, "", u64, 4, 16, 32, 1, fp8, bf8)
#endif
#endif
