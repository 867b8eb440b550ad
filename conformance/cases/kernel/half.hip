// Half precision. The host rounds in software, so it needs no support from its compiler or CPU.
#include "../check.h"

#ifdef __HIP_DEVICE_COMPILE__
using Half = _Float16;
using Pair = _Float16 __attribute__((ext_vector_type(2)));
BOTH Half fused(Half a, Half b, Half c) { return __builtin_fmaf16(a, b, c); }
BOTH Pair fused(Pair a, Pair b, Pair c) { return __builtin_elementwise_fma(a, b, c); }
BOTH Half larger(Half a, Half b) { return __builtin_fmaxf16(a, b); }
BOTH Half rounded(Half a) { return __builtin_rintf16(a); }
#else
struct Half {
    long double value;
    SLOW Half(long double exact) : value(exact) {
        if (exact == 0 || !isfinite(exact)) return;
        int last_place = (ilogbl(exact) < -14 ? -14 : ilogbl(exact)) - 10;
        value = ldexpl(rintl(ldexpl(exact, -last_place)), last_place);
        if (fabsl(value) > 65504) value = copysignl(INFINITY, exact);
    }
    operator long double() const { return value; }
    Half operator-() const { return -value; }
    Half operator+(Half other) const { return value + other.value; }
    Half operator-(Half other) const { return value - other.value; }
    Half operator*(Half other) const { return value * other.value; }
    Half operator/(Half other) const { return value / other.value; }
};
struct Pair {
    Half x, y;
    Pair operator+(Pair other) const { return {x + other.x, y + other.y}; }
    Pair operator*(Pair other) const { return {x * other.x, y * other.y}; }
};
Half fused(Half a, Half b, Half c) { return a.value * b.value + c.value; }
Pair fused(Pair a, Pair b, Pair c) { return {fused(a.x, b.x, c.x), fused(a.y, b.y, c.y)}; }
Half larger(Half a, Half b) { return fmaxl(a, b); }
Half rounded(Half a) { return rintl(a); }
#endif

// Floats around the range of half, many of them exactly between two halves.
template <bool small> struct Halves {
    static constexpr bool denormal = false;
    static constexpr u32 count = 4000;
    static float get(u32 i, u32 operand) {
        static const float edges[] = {0, 1, 0.5, 2.5, 2049, 65504, 65519.996, 65520, 1e10, INFINITY, NAN};
        u32 seed = 3 * i + operand, choice = mix(~seed);
        float sign = choice & 1 ? -1 : 1, fraction = choice & 2 ? unit(seed) : floor(unit(seed) * 2048) / 2048;
        if (i < 1000) return sign * edges[choice / 4 % 11];
        return sign * ldexpf(1 + fraction, small ? int(choice / 4 % 30) - 27 : int(choice / 4 % 24) - 13);
    }
};

BOTH bool normal(float x) { return x == 0 || !(fabsf(x) <= 0x1p-14f); }

#define PUT_HALF(...) PUT_IF(denormals || normal(float(__VA_ARGS__)), float(__VA_ARGS__))

template <bool denormals, class Out> BOTH void scalar(float a, float b, float c, Out& out) {
    Half x = a, y = b, z = c;
    PUT(float(x));
    PUT_HALF(x + y);
    PUT_HALF(x - z);
    PUT_HALF(x * y);
    PUT_HALF(z * Half(0.3f) + Half(2));
    PUT_HALF(fused(x, -y, z));
    PUT_HALF(rounded(z));
    PUT_IF(x != 0 || y != 0, float(larger(x, y)));
    // Division is exact only by powers of two.
    PUT_HALF(x / Half(opaque(b > 1 ? 4.0f : b < -1 ? 0.0f : -INFINITY)));
    PUT(x < y);
    PUT(!(y >= z));
    PUT(fmaf(float(x), float(y), c));
    PUT_IF(fabsf(a) < 30000, i16(x));
    PUT_IF(fabsf(c) < 30000, float(Half(i16(c))));
}

template <bool denormals, class Out> BOTH void packed(float a, float b, float c, Out& out) {
    Half x = a, y = b, z = c;
    Pair p = {x, y}, q = {z, x}, swapped = {y, x}, constant = {Half(1), Half(-2.5f)};
    Pair sum = p + q, product = swapped * q, both = fused(p, q, constant);
    PUT_HALF(sum.x);
    PUT_HALF(sum.y);
    PUT_HALF(product.x);
    PUT_HALF(product.y);
    PUT_HALF(both.x);
    PUT_HALF(both.y);
}

SAME_ON_HOST_WITH(scalar_arithmetic, float, Halves<false>) { scalar<false>(a, b, c, out); }
SAME_ON_HOST_WITH(packed_arithmetic, float, Halves<false>) { packed<false>(a, b, c, out); }

// Four results that leave as two packed words in one value.
SAME_ON_HOST_WITH(packed_results, float, Halves<false>) {
    Half x = int(as<u32>(a) % 31) - 15, y = int(as<u32>(b) >> 27) + 1, z = int(as<u32>(c) >> 23 & 15) + 1;
    Pair scale = {y, z}, mean = {Half(0.5f), Half(-12.5f)};
    Pair low = fused(Pair{x * y, x * z}, scale, mean), high = fused(Pair{z * y, z * x}, scale, mean);
#ifdef __HIP_DEVICE_COMPILE__
    u64 both = u64(as<u32>(high)) << 32 | as<u32>(low);
#else
    auto bits = [](Half half) {
        u32 single = as<u32>(float(half));
        return u64((single >> 16 & 0x8000) | (half == 0 ? 0 : ((single & 0x7fffffff) >> 13) - (112 << 10)));
    };
    u64 both = bits(low.x) | bits(low.y) << 16 | bits(high.x) << 32 | bits(high.y) << 48;
#endif
    PUT(both);
}

__global__ void double_a_denormal(float* x) { *x = opaque(_Float16(x[0])) + opaque(_Float16(x[1])); }

struct SmallHalves : Halves<true> {
    static float get(u32 i, u32 operand) {
        if (i == 0 && operand == 0) probe();
        return Halves<true>::get(i, operand);
    }
    SLOW static void probe() {
        Buffer<float> x(2, [](u32) { return 0x1p-20f; });
        double_a_denormal<<<1, 1>>>(x.dev);
        x.download();
        if (x[0] == 0) skip("the device flushes half denormals");
    }
};

SAME_ON_HOST_WITH(denormals, float, SmallHalves) { scalar<true>(a, b, c, out), packed<true>(a, b, c, out); }

SAME_ON_HOST(packed_integers, u32) {
    using Shorts = u16 __attribute__((ext_vector_type(2)));
    using Signed = i16 __attribute__((ext_vector_type(2)));
    Shorts x = as<Shorts>(a), y = as<Shorts>(b), z = as<Shorts>(c);
    PUT(as<u32>(x + y));
    PUT(as<u32>(x.yx - z));
    PUT(as<u32>(x * z + y.xx));
    PUT(as<u32>(x << (y & 15)));
    PUT(as<u32>(as<Signed>(a) >> (as<Signed>(b) & 15)));
    PUT(as<u32>(__builtin_elementwise_min(x, z)));
    PUT(as<u32>(__builtin_elementwise_max(as<Signed>(a), as<Signed>(b))));
    PUT(as<u32>(__builtin_elementwise_add_sat(x, y)));
}
