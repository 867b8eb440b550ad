// Floating-point operations whose results IEEE 754 or the instruction set defines to the bit.
// Results that a flushing device may turn to zero are left to denormal.hip.
#include "../check.h"

template <class T, class Out> BOTH void arithmetic(T a, T b, T c, Out& out) {
    PUT(a + b);
    PUT(a - b);
    PUT(a * b);
    PUT(-a * fabs(c));
    PUT(-fabs(b) - c);
    PUT(T(4) - a);
    PUT(b * T(0.15915494309189535));
    PUT(c * T(-0.5));
    PUT(copysign(a, b));
    // Identities that hold for reals only, which a driver must not apply.
    PUT(a + T(0));
    PUT(a * T(0));
    PUT(a - opaque(a));
    PUT(T(0) - b);
    PUT_IF(!may_flush(a + b), (a + b) - b);
    PUT_IF(!may_flush(a + b), (a + b) + c);
    PUT((c + T(0x1.8p23)) - T(0x1.8p23));
    PUT_IF(!may_flush(c * T(0.1)), c * T(0.1) * T(10));
}

template <class T, class Out> BOTH void fusion(T a, T b, T c, Out& out) {
    T product = a * b;
    PUT(fma(a, b, c));
    PUT(fma(-a, fabs(b), -c));
    PUT(fma(a, T(1.2345), c));
    PUT(fma(a, b, T(1.2345)));
    PUT_IF(!may_flush(product), fma(a, b, -product));
    PUT_IF(!may_flush(product), product + c);
    PUT_IF(!may_flush(product), product - opaque(product));
    PUT_IF(!may_flush(product) && !may_flush(a * c), product + a * c);
}

template <class T, class Out> BOTH void division(T a, T b, T c, Out& out) {
    PUT(a / b);
    PUT(T(1) / c);
    PUT(c / T(3));
    PUT(sqrt(a));
    PUT(sqrt(fabs(c)));
    // Quotients and roots that are exact, or next to it.
    PUT_IF(!may_flush(a * b), a * b / b);
    PUT_IF(!may_flush(b * b), sqrt(b * b));
}

template <class T> BOTH bool zeros(T a, T b) { return a == 0 && b == 0; }

template <class T, class Out> BOTH void comparisons(T a, T b, T c, Out& out) {
    PUT(a < b);
    PUT(a <= b);
    PUT(a == b);
    PUT(a != c);
    PUT(!(a > c));
    PUT(!(b >= c));
    PUT(!(b < c));
    PUT(bool(__builtin_islessgreater(b, c)));
    PUT(bool(__builtin_isunordered(a, b)));
    PUT(fabs(a) > -c);
    PUT(bool(__builtin_isnan(c)));
    PUT(bool(__builtin_isinf(a)));
    PUT(bool(__builtin_isfinite(b)));
    PUT(bool(__builtin_isnormal(a)));
    PUT(bool(__builtin_isfpclass(a, 0x20 | 0x200 | 0x8)));  // -0, +infinity, negative normal
    PUT(a < b ? a : b);
    PUT(a > c ? -a : fabs(c));
    // C leaves the order of the two zeros open.
    PUT_IF(!zeros(a, b), fmin(a, b));
    PUT_IF(!zeros(a, b), fmax(a, b));
    PUT_IF(a != 0 && b != 0, fmax(fmax(a, c), b));
    PUT_IF(c != 0, fmin(fmax(c, T(0)), T(1)));
    PUT_IF(a * b != 0 && !may_flush(a * b), fmin(fmax(a * b, T(0)), T(1)));
    PUT(fmin(fmax(b + c, T(-2)), T(4)));
}

template <class T, class Out> BOTH void rounding(T a, T b, T c, Out& out) {
    int exponent = 0;
    T whole = 0;
    PUT(floor(a));
    PUT(ceil(a));
    PUT(trunc(a));
    PUT(rint(a));
    PUT(round(a));
    PUT(frexp(a, &exponent));
    PUT_IF(__builtin_isfinite(a), exponent);
    PUT(modf(b, &whole));
    PUT(whole);
    PUT(ldexp(a, int(mix(as<std::conditional_t<sizeof b == 4, u32, u64>>(b) >> 20) % 601) - 300));
    PUT(ldexp(c, b > 0 ? 2040 : -2040));
    PUT(ldexp(c, opaque(b > 0 ? INT32_MAX : INT32_MIN)));
}

template <class T, class Out> BOTH void to_integer(T a, T, T, Out& out) {
    PUT_IF(a >= T(-0x1p31) && a < T(0x1p31), i32(a));
    PUT_IF(a > -1 && a < T(0x1p32), u32(a));
    PUT_IF(a >= T(-0x1p63) && a < T(0x1p63), i64(a));
    PUT_IF(a > -1 && a < T(0x1p64), u64(a));
    PUT_IF(fabs(a) < 32768, i16(a));
    PUT_IF(a > -1 && a < 256, u8(a));
    PUT_IF(fabs(a) < T(0x1p30), i32(floor(a)));
    PUT_IF(fabs(a) < T(0x1p62), i64(rint(a)));
}

#define IN_BOTH_PRECISIONS(body)                            \
    SAME_ON_HOST(body##_f32, float) { body(a, b, c, out); } \
    SAME_ON_HOST(body##_f64, double) { body(a, b, c, out); }

IN_BOTH_PRECISIONS(arithmetic)
IN_BOTH_PRECISIONS(fusion)
IN_BOTH_PRECISIONS(division)
IN_BOTH_PRECISIONS(comparisons)
IN_BOTH_PRECISIONS(rounding)
IN_BOTH_PRECISIONS(to_integer)

SAME_ON_HOST(from_integer, u64) {
    PUT(float(i32(a)));
    PUT(float(u32(a)));
    PUT(float(i64(a)));
    PUT(float(a));
    PUT(float(i16(a)));
    PUT(double(i32(b)));
    PUT(double(u32(b)));
    PUT(double(i64(b)));
    PUT(double(b));
    // Ties, and values just past one, which a conversion in two steps rounds wrongly.
    PUT(float(u32(c) << 8 | 0x80000080));
    PUT(float(c << 40 | 0x8000008000000000 | (a & 1)));
    PUT(double(c << 11 | 0x8000000000000400 | (a & 1)));
}

SAME_ON_HOST(between_precisions, double) {
    PUT(float(a));
    PUT(float(-fabs(b)));
    PUT_IF(!may_flush(float(c)), double(float(c)));
    PUT_IF(!may_flush(float(a)), double(float(a)) * b);
    PUT(float(as<double>((as<u64>(a) & ~0x1fffffffull) | 0x10000000 | (b > 0))));
}

// C++ leaves these conversions undefined out of range; the instructions saturate, and give 0 for NaN.
#define SATURATING(name, To, From, low, high)               \
    __device__ To name(From x) {                            \
        To result;                                          \
        asm(#name " %0, %1" : "=v"(result) : "v"(x));       \
        return result;                                      \
    }                                                       \
    __host__ To name(From x) { return x != x ? 0 : double(x) <= low ? low : double(x) >= high ? high : To(x); }

SATURATING(v_cvt_i32_f32, i32, float, INT32_MIN, INT32_MAX)
SATURATING(v_cvt_u32_f32, u32, float, 0, UINT32_MAX)
SATURATING(v_cvt_i32_f64, i32, double, INT32_MIN, INT32_MAX)
SATURATING(v_cvt_u32_f64, u32, double, 0, UINT32_MAX)

SAME_ON_HOST(conversions_saturate, double) {
    PUT(v_cvt_i32_f32(float(a)));
    PUT(v_cvt_u32_f32(float(a)));
    PUT(v_cvt_i32_f64(a + b));
    PUT(v_cvt_u32_f64(a + b));
}

// Moves and selects carry any bits: denormals and NaN payloads too.
SAME_ON_HOST(moves_keep_bits, u32) {
    float x = opaque(as<float>(a)), y = opaque(as<float>(b));
    PUT(as<u32>(opaque(c & 1 ? x : y)));
    PUT(as<u32>(opaque(c & 2 ? -x : fabsf(y))));
    PUT(as<u32>(opaque(copysignf(x, y))));
    PUT(as<u64>(opaque(-opaque(as<double>(u64(a) << 32 | b)))));
}

// Exponents near both ends of the range, where the division sequence has to scale.
template <class T> struct Extremes {
    static constexpr bool denormal = false;
    static constexpr u32 count = 4096;
    static T get(u32 i, u32 operand) {
        constexpr int top = sizeof(T) == 4 ? 126 : 1022;
        u32 choice = mix(3 * i + operand);
        int near_end = top - int(choice / 4 % 60), anywhere = int(choice / 4 % top);
        return T(ldexp(1 + unit(7 * i + operand), (choice & 1 ? near_end : anywhere) * (choice & 2 ? 1 : -1)));
    }
};

SAME_ON_HOST_WITH(division_at_extremes_f32, float, Extremes<float>) { PUT(a / b), PUT(1 / c), PUT(sqrtf(c)); }
// Normal, but the residual by which the root is rounded is not.
SAME_ON_HOST_WITH(roots_of_tiny_numbers, float, Extremes<float>) {
    PUT(sqrtf(as<float>((as<u32>(a) & 0x7fffff) | (1 + as<u32>(b) % 64) << 23)));
}
SAME_ON_HOST_WITH(division_at_extremes_f64, double, Extremes<double>) { PUT(a / b), PUT(1 / c), PUT(sqrt(c)); }
