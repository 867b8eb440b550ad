// Rounding and denormal modes, against the host's arithmetic under fesetround.
// variants: -O3 | -O3 --offload-arch=gfx1100 -DFLUSHED -fgpu-flush-denormals-to-zero -Xarch_device -fdenormal-fp-math=preserve-sign
// slow: FLUSHED :constant
#include "../check.h"

#include <fenv.h>

using f16 = _Float16;

// The low byte of MODE: rounding for f32, rounding for f16 and f64, and then their denormal fields.
enum Direction { nearest, up, down, toward_zero };
enum Denormals { flush_both, keep_sources, keep_results, keep_both };
struct Mode {
    Direction direction;
    Denormals denormals;
};
BOTH constexpr u32 mode_bits(Mode single, Mode others) {
    return single.direction | others.direction << 2 | single.denormals << 4 | others.denormals << 6;
}
constexpr u32 from_argument = ~0u;

template <class T> struct Format {
    using Bits = std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>;
    static constexpr int fraction = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
    static constexpr int bias = (1 << (8 * sizeof(T) - fraction - 2)) - 1;

    static double value(Bits bits) {
        if constexpr (sizeof(T) > 2) return as<T>(bits);
        int field = bits >> 10 & 31, low = bits & 1023;
        double size = field == 31 ? (low ? NAN : INFINITY) : field ? ldexp(1024 + low, field - 25) : ldexp(low, -24);
        return bits >> 15 ? -size : size;
    }
    static double flushed(double x) { return fabs(x) < ldexp(1, 1 - bias) ? copysign(0, x) : x; }

    // In the host's present direction. Rounding twice the same way is harmless, unless it is to nearest.
    SLOW static double rounded(double x) {
        if constexpr (sizeof(T) > 2) return T(x);
        if (x == 0 || !isfinite(x)) return x;
        int step = (ilogb(x) < -14 ? -14 : ilogb(x)) - 10;
        double result = ldexp(nearbyint(ldexp(x, -step)), step);
        bool to_infinity = fegetround() == FE_TONEAREST || fegetround() == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
        return fabs(result) > 65504 ? copysign(to_infinity ? INFINITY : 65504, x) : result;
    }

    // Any exponent, the extreme ones, or one near 1; fractions that are random, sparse or nearly full.
    static Bits operand(u32 seed) {
        u32 choice = mix(~seed), pick = choice >> 8;
        u64 fields[] = {pick % (2 * bias + 2), pick % 3, 2 * bias + 1 - pick % 3, bias - 3 + pick % 7, bias, bias - 1};
        u64 lows[] = {mix64(seed), 0, 1ull << pick % fraction, ~0ull << pick % 3, mix64(seed)};
        return Bits(u64(choice >> 31) << (8 * sizeof(T) - 1) | fields[choice % 6] << fraction |
                    lows[choice / 6 % 5] % (1ull << fraction));
    }
};

template <class T> struct Row {
    typename Format<T>::Bits a, b, c;
    i32 n;
    u64 wider;
};
template <class T> using Wider = std::conditional_t<sizeof(T) == 2, float, double>;

constexpr u32 rows = 4096, results = 8;
const char* const names[results] = {"sum", "product", "fma", "ldexp", "quotient", "narrowed", "from integer", "less"};

template <class T, u32 fixed> __global__ void calculate(const Row<T>* in, typename Format<T>::Bits* out, u32 mode) {
    using Bits = typename Format<T>::Bits;
    Row<T> row = in[global_id()];
    if constexpr (fixed == from_argument) asm volatile("s_setreg_b32 hwreg(HW_REG_MODE, 0, 8), %0" ::"s"(mode));
#ifdef __GFX9__
    else asm volatile("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 8), %0" ::"n"(fixed));
#else
    else asm volatile("s_round_mode %0\n s_denorm_mode %1" ::"n"(fixed & 15), "n"(fixed >> 4));
#endif
    // What comes from opaque is computed after the change of mode.
    T a = opaque(as<T>(row.a)), b = opaque(as<T>(row.b)), c = opaque(as<T>(row.c));
    i32 n = opaque(row.n), scale = n % (3 * Format<T>::bias);
    auto wider = opaque(as<Wider<T>>(typename Format<Wider<T>>::Bits(row.wider)));
    T fused, scaled, quotient = 0;
    if constexpr (sizeof(T) == 2) fused = __builtin_fmaf16(a, b, c), scaled = __builtin_ldexpf16(a, scale);
    else fused = fma(a, b, c), scaled = ldexp(a, scale), quotient = a / b;
    T values[results] = {a + b, a * b, fused, scaled, quotient, T(wider), sizeof(T) == 2 ? T(i16(n)) : T(n), T(a < b)};
    for (u32 k = 0; k < results; k++) out[global_id() * results + k] = as<Bits>(values[k]);
}

template <class T> SLOW Row<T> make_row(u32 i) {
    using F = Format<T>;
    using W = Format<Wider<T>>;
    Row<T> row{F::operand(3 * i), F::operand(3 * i + 1), F::operand(3 * i + 2), i32(mix(i)) >> i % 32, W::operand(i)};
    if constexpr (sizeof(T) > 2)
        if (i % 4 == 0) row.c = as<typename F::Bits>(T(-F::value(row.a) * F::value(row.b)));
    if (i % 2) row.wider = as<typename W::Bits>(Wider<T>(F::value(row.a) * (1 + unit(i))));
    return row;
}

template <class T, u32 fixed = from_argument> SLOW void compare(Mode mode) {
    using F = Format<T>;
    using W = Format<Wider<T>>;
    Buffer<Row<T>> in(rows, make_row<T>);
    Buffer<typename F::Bits> out(rows * results);
    // The other formats get another direction.
    Mode other{Direction(mode.direction ^ 3), keep_both};
    u32 bits = sizeof(T) == 4 ? mode_bits(mode, other) : mode_bits(other, mode);
    calculate<T, fixed><<<rows / 64, 64>>>(in.dev, out.dev, bits);
    out.download();

    const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(directions[mode.direction]);
    auto source = [&](double x) { return mode.denormals & keep_sources ? x : F::flushed(x); };
    for (u32 i = 0; i < rows; i++) {
        double a = source(F::value(in[i].a)), b = source(F::value(in[i].b)), c = source(F::value(in[i].c));
        double wider = W::value(in[i].wider);
        i32 n = sizeof(T) == 2 ? i16(in[i].n) : in[i].n;
        double fused = sizeof(T) == 4 ? fmaf(a, b, c) : fma(a, b, c);
        double exact[results] = {a + b, a * b, fused, ldexp(a, in[i].n % (3 * F::bias)), a / b,
                                 sizeof(T) == 8 ? source(wider) : wider, double(n), double(a < b)};
        // Devices that flush denormals do so where a result is not rounded.
        bool tiny = F::flushed(a) != a || F::flushed(b) != b || F::flushed(c) != c;
        bool infinite = isinf(a) || isinf(b) || isinf(c), by_zero = b == 0;
        bool left_out[results] = {false, tiny && infinite, tiny && infinite, false, sizeof(T) == 2 || (tiny && by_zero),
                                  sizeof(T) != 2, false, tiny};
        for (u32 k = 0; k < results; k++) {
            double wanted = F::rounded(exact[k]), got = F::value(out[i * results + k]);
            if (mode.direction == nearest && fabs(wanted) == ldexp(1, 1 - F::bias)) continue;
            if (!(mode.denormals & keep_results)) wanted = F::flushed(wanted);
            if (!left_out[k] && Value(got) != Value(wanted))
                fail("mode %#x: %s of %a, %a, %a, %d, %a: got %a, wanted %a", bits, names[k], a, b, c, in[i].n, wider, got, wanted);
        }
    }
    fesetround(FE_TONEAREST);
}

template <class T> void every_mode() {
    compare<T>({nearest, flush_both});
    for (Direction direction : {up, down, toward_zero})
        for (Denormals denormals : {keep_both, flush_both, keep_sources, keep_results}) {
#ifdef FLUSHED
            // This build's f32 division sets the denormal field itself, and leaves it at flush_both.
            if (sizeof(T) == 4 && denormals != flush_both) continue;
#endif
            compare<T>({direction, denormals});
        }
}

CASE(run_time_f16) { every_mode<f16>(); }
CASE(run_time_f32) { every_mode<float>(); }
CASE(run_time_f64) { every_mode<double>(); }

CASE(constant) {
    compare<float, mode_bits({up, flush_both}, {nearest, keep_both})>({up, flush_both});
    compare<double, mode_bits({nearest, keep_both}, {down, keep_both})>({down, keep_both});
    compare<f16, mode_bits({nearest, keep_both}, {toward_zero, keep_both})>({toward_zero, keep_both});
}

// ---- A mode lasts through calls and loops, and can be read ----

__device__ __attribute__((noinline)) float narrow(double x) { return x; }

__global__ void each_direction(const double* in, float* out, u32* modes, u32 count) {
    for (u32 direction = 0; direction < count; direction++) {
        asm volatile("s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), %0" ::"s"(direction * 5));
        out[direction * 64 + threadIdx.x] = opaque(narrow(opaque(in[threadIdx.x])));
        asm volatile("s_getreg_b32 %0, hwreg(HW_REG_MODE, 2, 2)" : "=s"(modes[direction]));
    }
}

CASE(calls_and_loops) {
    Buffer<double> in(64, [](u32 i) { return unit(i) - 0.5; });
    Buffer<float> out(4 * 64);
    Buffer<u32> modes(4);
    each_direction<<<1, 64>>>(in.dev, out.dev, modes.dev, 4);
    modes.expect("modes", [](u32 i) { return i; });
    out.expect("out", [&](u32 i) {
        double x = in[i % 64];
        float close = x, above = close < x ? nextafterf(close, 1) : close, below = close > x ? nextafterf(close, -1) : close;
        return i < 64 ? close : i < 128 ? above : i < 192 ? below : x > 0 ? below : above;
    });
}

// ---- The other bits, with results worked out by hand ----

#define WITH_MODE(mode, text, a, b)                                                                            \
    ({                                                                                                         \
        u32 d = 0;                                                                                             \
        asm volatile("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 24), " #mode "\n" text : "+v"(d) : "v"(a), "v"(b)); \
        d;                                                                                                     \
    })

__global__ void modifiers(u32* out) {
#ifdef __GFX12__
    *out++ = WITH_MODE(0x0f0, "v_add_f32 %0, %1, %2 mul:2", 1.0f, 0.5f);  // Applied in every mode.
    *out++ = WITH_MODE(0x0f0, "v_add_f32 %0, %1, %2 div:2", 4.0f, 2.0f);
#else
    *out++ = WITH_MODE(0x3f0, "v_add_f32 %0, %1, %2 mul:2", 1.0f, 2.0f);  // Ignored in IEEE mode,
    *out++ = WITH_MODE(0x1f0, "v_add_f32 %0, %1, %2 mul:2", 1.0f, 2.0f);  // and with denormals.
#endif
    *out++ = WITH_MODE(0x1c0, "v_add_f32 %0, %1, %2 mul:2", 1.0f, 2.0f);
    *out++ = WITH_MODE(0x1c0, "v_mul_f32 %0, %1, %2 div:2", -0.0f, 2.0f);
    *out++ = WITH_MODE(0x1f0, "v_cubema_f32 %0, %1, %2, %2 mul:4", 3.0f, 1.0f);
    *out++ = WITH_MODE(0x130, "v_add_f16 %0, %1, %2 mul:4", 0x3c00, 0x4000);
    *out++ = WITH_MODE(0x3f0, "v_cvt_pkrtz_f16_f32 %0, %1, %2 clamp", 0.5f, 3.0f);
    *out++ = WITH_MODE(0x3f0, "v_add_f32 %0, %1, %2 clamp", NAN, 1.0f);
#ifdef __GFX12__
    *out++ = WITH_MODE(0x2f0, "v_add_f32 %0, %1, %2 clamp", NAN, 1.0f) == 0;  // It has no DX10_CLAMP to clear.
#else
    *out++ = WITH_MODE(0x2f0, "v_add_f32 %0, %1, %2 clamp", NAN, 1.0f) << 1 > 0xff000000;
#endif
    *out++ = WITH_MODE(0x8003f0, "v_pk_mul_f16 %0, %1, %2", 0x7c00f800, 0x44004400);
    *out++ = WITH_MODE(0x8003f0, "v_rcp_f16 %0, %1", 0, 0);
    *out++ = WITH_MODE(0x8003f0, "v_cvt_f16_f32 %0, %1", 1e9f, 0);
    *out++ = WITH_MODE(0x3f4, "v_pk_add_f16 %0, %1, %2", 0xbc003c00, 0x84000400);
}

CASE(output_modifiers_and_overflow) {
    const u32 wanted[] = {as<u32>(3.0f), as<u32>(3.0f), as<u32>(6.0f), 0, as<u32>(24.0f), 0x4a00, 0x3c003800, 0, 1,
                          0x7c00fbff, 0x7c00, 0x7bff, 0xbc003c01};
    Buffer<u32> out(sizeof wanted / 4);
    modifiers<<<1, 1>>>(out.dev);
    out.expect("out", [&](u32 i) { return wanted[i]; });
}

// ---- The mode that a kernel starts in ----

__global__ void halve(u32* x) { x[0] = as<u16>(f16(as<f16>(u16(x[0])) * f16(0.5))); }

CASE(descriptor) {
    Buffer<u32> x(1, [](u32) { return 0x8400; });
    halve<<<1, 1>>>(x.dev);
#ifdef FLUSHED
    x.expect("x", [](u32) { return 0x8000; });
#else
    x.expect("x", [](u32) { return 0x8200; });
#endif
}
