// What gfx12 has and the earlier generations lack, against formulas on the host.
// variants: -O3 --offload-arch=gfx1201 | -O3 --offload-arch=gfx12-generic -mcode-object-version=6 -mwavefrontsize64 -w
// slow: generic sparse_half sparse_nibbles sparse_deep dense_b dense_nibbles dense_float8

// HIP 6.2's headers refuse wave64 on RDNA. Nothing here uses their idea of the wave size.
#ifdef __HIP_DEVICE_COMPILE__
constexpr unsigned lanes = __AMDGCN_WAVEFRONT_SIZE;
#else
constexpr unsigned lanes = 32;
#endif
#undef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 32

#include "../check.h"

#ifdef __HIP_DEVICE_COMPILE__
#define EITHER(device, ...) device
#else
#define EITHER(device, ...) (__VA_ARGS__)
#endif

// `text` writes %0, which starts as `start`, from %1 = a, %2 = b and %3 = c.
#define VECTOR(start, text) ({ auto d = start; asm volatile(text : "+&v"(d) : "v"(a), "v"(b), "v"(c)); d; })

template <class T> BOTH T minimum(T a, T b) { return a != a || b != b ? NAN : a < b || (a == b && signbit(a)) ? a : b; }
template <class T> BOTH T maximum(T a, T b) { return -minimum(-a, -b); }

SAME_ON_HOST(minimum_and_maximum, float) {
    PUT(EITHER(VECTOR(0.f, "v_minimum_f32 %0, %1, %2"), minimum(a, b)));
    PUT(EITHER(VECTOR(0.f, "v_maximum3_f32 %0, %1, -%2, %3"), maximum(maximum(a, -b), c)));
    PUT(EITHER(VECTOR(0.f, "v_minimummaximum_f32 %0, %1, %2, %3"), maximum(minimum(a, b), c)));
    PUT(EITHER(VECTOR(0.f, "v_maximumminimum_f32 %0, %1, %2, %3"), minimum(maximum(a, b), c)));
}

// ---- 8-bit floats ----

inline float from_float8(u8 code, bool bf8) {
    int fraction = bf8 ? 2 : 3, size = code & 127, field = size >> fraction, low = size % (1 << fraction);
    if (size >= (bf8 ? 0x7c : 0x7f)) return size == 0x7c ? (code & 128 ? -INFINITY : INFINITY) : NAN;
    float value = ldexp(field ? (1 << fraction) + low : low, (field ? field : 1) - (bf8 ? 15 : 7) - fraction);
    return code & 128 ? -value : value;
}

// The code below x, or the one above it if `rounds_up` says so of the part of the step that is left over.
template <class F> u32 to_float8(float x, bool bf8, F rounds_up) {
    if (x != x) return bf8 ? 0xfe : 0xff;
    u32 code = 0, beyond = bf8 ? 0x7c : 0x7f;
    auto value = [&](u32 at) { return at < beyond ? from_float8(at, bf8) : bf8 ? 65536.0 : 480.0; };
    while (code < beyond && value(code + 1) <= fabs(x)) code++;
    if (code < beyond) code += rounds_up((fabs(x) - value(code)) / (value(code + 1) - value(code)), code);
    return code | (signbit(x) ? 128 : 0);
}
inline u32 nearest_float8(float x, bool bf8) {
    return to_float8(x, bf8, [](double rest, u32 code) { return rest > 0.5 || (rest == 0.5 && code % 2); });
}

SAME_ON_HOST(from_8_bits, u32) {
    PUT(EITHER(__builtin_amdgcn_cvt_f32_fp8(a, 0), from_float8(a, false)));
    PUT(EITHER(__builtin_amdgcn_cvt_f32_fp8(a, 1), from_float8(a >> 8, false)));
    PUT(EITHER(__builtin_amdgcn_cvt_f32_bf8(a, 2), from_float8(a >> 16, true)));
    PUT(EITHER(__builtin_amdgcn_cvt_pk_f32_bf8(b, true)[1], from_float8(b >> 24, true)));
    // Small numbers, whose sum is exact in any order.
    a = (a & 0x87878787) | 0x38383838, b = (b & 0x83838383) | 0x40404040;
    [[maybe_unused]] auto term = [=](u32 at) { return EITHER(0, from_float8(a >> at, false) * from_float8(b >> at, true)); };
    PUT(EITHER(__builtin_amdgcn_dot4_f32_fp8_bf8(a, b, 3), 3 + term(0) + term(8) + term(16) + term(24)));
}

SAME_ON_HOST(to_8_bits, float) {
    u32 seed = mix(as<u32>(c));
    PUT(u32(EITHER(__builtin_amdgcn_cvt_pk_fp8_f32(a, b, 7, true), 7 | nearest_float8(a, false) << 16 | nearest_float8(b, false) << 24)));
    PUT(u32(EITHER(__builtin_amdgcn_cvt_pk_bf8_f32(a, b, 0, false), nearest_float8(a, true) | nearest_float8(b, true) << 8)));
    PUT(u32(EITHER(__builtin_amdgcn_cvt_sr_fp8_f32(a, seed, 5, 2),
                   5 | to_float8(a, false, [=](double rest, u32) { return rest + (seed >> 12) * 0x1p-20 >= 1; }) << 16)));
}

// ---- Scalars ----

__global__ void scalars(u64* out, const i8* __restrict__ bytes, u64 a, u64 b, float x) {
    u64 sum, difference, product;
    asm("s_add_nc_u64 %0, %3, %4\n s_sub_nc_u64 %1, %3, %4\n s_mul_u64 %2, %3, %4"
        : "=&s"(sum), "=&s"(difference), "=&s"(product) : "s"(a), "s"(b));
    u32 loaded[3], root;
    asm("s_prefetch_data %3, 0, null, 1\n s_load_i8 %0, %3, 3\n s_load_u8 %1, %3, 4\n s_load_i16 %2, %3, 5\n s_wait_kmcnt 0"
        : "=&s"(loaded[0]), "=&s"(loaded[1]), "=&s"(loaded[2]) : "s"(bytes + 1));
    asm("v_s_sqrt_f32 %0, %1" : "=s"(root) : "s"(x));
    for (u64 value : {sum, difference, product, u64(loaded[0]), u64(loaded[1]), u64(loaded[2]), u64(root)}) *out++ = value;
}

CASE(scalar_arithmetic_and_short_loads) {
    Buffer<i8> bytes(8, [](u32 i) { return 0x80 + i; });
    Buffer<u64> out(7);
    u64 a = mix64(1), b = mix64(2), wanted[] = {a + b, a - b, a * b, 0xffffff84, 0x85, 0xffff8786, as<u32>(3.f)};
    scalars<<<1, 1>>>(out.dev, bytes.dev, a, b, 9);
    out.expect("out", [&](u32 i) { return wanted[i]; });
}

__device__ __noinline__ u32 block_number() { return blockIdx.x + 2 * (blockIdx.y + 3 * blockIdx.z); }
__global__ void number_blocks(u32* out) { out[block_number()] = blockIdx.y + 10 * blockIdx.z; }
__global__ void number_rows(u32* out) { out[blockIdx.y] = blockIdx.y; }

CASE(workgroup_numbers) {
    Buffer<u32> out(24), rows(3);
    number_blocks<<<dim3(2, 3, 4), 1>>>(out.dev);
    out.expect("out", [](u32 i) { return i / 2 % 3 + 10 * (i / 6); });
    number_rows<<<dim3(1, 3, 4), 1>>>(rows.dev);
    rows.expect("rows", [](u32 i) { return i; });
    number_rows<<<dim3(1, 65537), 1>>>(rows.dev);
    HIP_GIVES(hipErrorInvalidConfiguration, hipGetLastError());
}

// ---- Between lanes, and memory ----

template <class T, u32 count> using Vector = T __attribute__((ext_vector_type(count)));

__global__ void across_lanes(u32* out, u32* cells, const u16* matrix) {
#ifdef __HIP_DEVICE_COMPILE__
    u32 i = threadIdx.x;
    out += 4 * i;
    out[0] = __builtin_amdgcn_permlanex16_var(0, i, mix(i), false, false);
    out[1] = __builtin_amdgcn_ds_bpermute(4 * (i ^ 33), i) == (lanes == 64 ? i ^ 33 : i ^ 1);
    asm volatile("global_atomic_cond_sub_u32 %0, %1, %2, off th:TH_ATOMIC_RETURN\n s_wait_loadcnt 0"
                 : "=v"(out[2]) : "v"(cells + i), "v"(20));
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
    using Row = Vector<i16, 8>;
    out[3] = __builtin_amdgcn_global_load_tr_b128_v8i16((Row __attribute__((address_space(1)))*)matrix + i)[5];
#else
    out[3] = matrix[8 * (i / 8 * 8 + 5) + i % 8];
#endif
#endif
}

CASE(lanes_and_memory) {
    Buffer<u32> out(4 * 64), cells(64, [](u32 i) { return i; });
    Buffer<u16> matrix(8 * 64, [](u32 i) { return i; });
    across_lanes<<<1, 64>>>(out.dev, cells.dev, matrix.dev);
    out.expect("out", [](u32 index) {
        u32 i = index / 4, wanted[] = {(i ^ 16) / 16 * 16 + mix(i) % 16, 1, i, 8 * (i / 8 * 8 + 5) + i % 8};
        return wanted[index % 4];
    });
    cells.expect("cells", [](u32 i) { return i < 20 ? i : i - 20; });
}

// ---- Matrices, laid out as AMD's matrix instruction calculator gives them ----

enum Format { f32, f16, bf16, fp8, bf8, word, byte, nibble };
BOTH constexpr u32 bits_of(Format format) { return format == f32 || format == word ? 32 : format <= bf16 ? 16 : format == nibble ? 4 : 8; }

struct Shape {
    Format left, right, sums;
    u32 depth;
    bool sparse;
};

// Registers of A, B, C or D, and A's indices, for each lane.
struct Registers {
    u32 of[64][4][8];
};

SLOW static u32 encoded(int value, Format format) {
    u32 single = as<u32>(float(value));
    if (format == f16) return value ? (single >> 16 & 0x8000) | (((single & 0x7fffffff) >> 13) - (112 << 10)) : 0;
    if (format == fp8 || format == bf8) return nearest_float8(value, format == bf8);
    return format == f32 ? single : format == bf16 ? single >> 16 : value & (~0u >> (32 - bits_of(format)));
}

// The group of 16 lanes and the position there of the element at depth k. A sparse A has a pair at half that position.
SLOW static void place(Shape shape, u32 wave, bool is_left, u32 k, u32& group, u32& position) {
    u32 bits = bits_of(shape.left), run = shape.depth / 4;
    if (bits == 16 && wave == 32) group = k / run % 2, position = k / (2 * run) * run + k % run;
    else if (bits == 16) group = k / run, position = k % run;
    else if (wave == 32 || (bits == 4 && shape.depth == (shape.sparse ? 32 * is_left : 16))) group = k / (2 * run), position = k % (2 * run);
    else group = k / run % 2 * 2 + k / (2 * run), position = k % run;
}

SLOW static void check_product(Shape shape, void (*kernel)(Registers*, u32*), u32 key) {
    Buffer<Registers> registers(1);
    Buffer<u32> wave_size(1);
    kernel<<<1, 1>>>(nullptr, wave_size.dev);
    wave_size.download();
    u32 wave = wave_size[0], group, position;
    memset(registers.host, 0, sizeof(Registers));
    auto set = [&](u32 lane, u32 operand, u32 bit, u32 value) { registers[0].of[lane][operand][bit / 32] |= value << bit % 32; };
    auto sum_lane = [&](u32 i, u32 j) { return 16 * (i / 8) + (wave == 64 ? 32 * (i / 4 % 2) : 0) + j; };
    int left[16][64] = {}, right[64][16], bits = bits_of(shape.left), sum_bits = bits_of(shape.sums), rows = 256 / wave;
    u32 index_bits = wave == 32 ? shape.depth / 2 : bits == 4 ? 16 : 8;
    for (u32 i = 0; i < 16; i++) {
        for (u32 k = 0; k < shape.depth; k++) {
            right[k][i] = int(mix(999 + 16 * k + i) % 7) - 3;
            place(shape, wave, false, k, group, position);
            set(16 * group + i, 1, position * bits, encoded(right[k][i], shape.right));
            u32 choice = mix(64 * i + k / 4), first = choice % 3, second = first + 1 + choice / 3 % (3 - first);
            if (shape.sparse && k % 4 != first && k % 4 != second) continue;
            left[i][k] = int(mix(64 * i + k) % 7) - 3;
            place(shape, wave, true, k, group, position);
            if (shape.sparse) position = position / 4 * 2 + (k % 4 == second);
            set(16 * group + i, 0, position * bits, encoded(left[i][k], shape.left));
            if (shape.sparse) set(16 * group + i, 3, key * index_bits + 2 * position, k % 4);
        }
        for (u32 j = 0; j < 16; j++) set(sum_lane(i, j), 2, i % rows * sum_bits, encoded(i - 2 * j, shape.sums));
    }
    registers.upload();
    kernel<<<1, wave>>>(registers.dev, wave_size.dev);
    registers.download();
    for (u32 i = 0; i < 16; i++) {
        for (u32 j = 0; j < 16; j++) {
            int sum = i - 2 * j, bit = i % rows * sum_bits;
            for (u32 k = 0; k < shape.depth; k++) sum += left[i][k] * right[k][j];
            u32 got = registers[0].of[sum_lane(i, j)][2][bit / 32] >> bit % 32 & (~0u >> (32 - sum_bits));
            check_element(got, encoded(sum, shape.sums), "product", 16 * i + j);
        }
    }
}

// The registers that a lane has of 16 rows of so many bits.
template <u32 bits> using Share = std::conditional_t<(16 * bits <= 32 * lanes), u32, Vector<u32, (16 * bits + 32 * lanes - 1) / (32 * lanes)>>;

#define PRODUCT(name, left, right, sums, depth, sparse, key, text)                                  \
    __global__ void name##_kernel(Registers* registers, u32* wave) {                                \
        *wave = lanes;                                                                              \
        if (!registers) return;                                                                     \
        auto& own = registers->of[threadIdx.x];                                                      \
        asm volatile(text : "+v"(*(Share<16 * bits_of(sums)>*)own[2])                               \
                     : "v"(*(Share<depth * bits_of(left) / (1 + sparse)>*)own[0]),                  \
                       "v"(*(Share<depth * bits_of(right)>*)own[1]), "v"(own[3][0]));               \
    }                                                                                               \
    CASE(name) { check_product({left, right, sums, depth, sparse}, name##_kernel, key); }

PRODUCT(dense_halves, f16, f16, f32, 16, false, 0, "v_wmma_f32_16x16x16_f16 %0, %1, %2, %0")
PRODUCT(dense_brain_sums, bf16, bf16, bf16, 16, false, 0, "v_wmma_bf16_16x16x16_bf16 %0, %1, %2, %0")
PRODUCT(dense_bytes, byte, byte, word, 16, false, 0, "v_wmma_i32_16x16x16_iu8 %0, %1, %2, %0 neg_lo:[1,1,0]")
PRODUCT(dense_nibbles, nibble, nibble, word, 16, false, 0, "v_wmma_i32_16x16x16_iu4 %0, %1, %2, %0 neg_lo:[1,1,0]")
PRODUCT(dense_float8, fp8, bf8, f32, 16, false, 0, "v_wmma_f32_16x16x16_fp8_bf8 %0, %1, %2, %0")
PRODUCT(sparse_half_sums, f16, f16, f16, 32, true, 1, "v_swmmac_f16_16x16x32_f16 %0, %1, %2, %3 index_key:1")
PRODUCT(sparse_bytes, byte, byte, word, 32, true, 0, "v_swmmac_i32_16x16x32_iu8 %0, %1, %2, %3 neg_lo:[1,1,0]")
PRODUCT(sparse_nibbles, nibble, nibble, word, 32, true, 1, "v_swmmac_i32_16x16x32_iu4 %0, %1, %2, %3 index_key:1 neg_lo:[1,1,0]")
PRODUCT(sparse_deep_nibbles, nibble, nibble, word, 64, true, 0, "v_swmmac_i32_16x16x64_iu4 %0, %1, %2, %3 neg_lo:[1,1,0]")
