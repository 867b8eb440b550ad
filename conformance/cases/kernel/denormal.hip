// Denormal operands and results. These cases skip on a device that flushes them.
#include "../check.h"

template <class T, bool fused> __global__ void add_two(T* x) { x[0] = fused ? fma(x[0], T(3), x[1]) : x[0] + x[1]; }

template <class T, bool fused = false> struct Denormals {
    static constexpr bool denormal = true;
    static constexpr u32 count = 4000;

    static T get(u32 i, u32 operand) {
        if (i == 0 && operand == 0) probe();
        constexpr int digits = sizeof(T) == 4 ? 24 : 53, lowest = sizeof(T) == 4 ? -149 : -1074;
        u32 seed = 3 * i + operand, choice = mix(~seed);
        // Denormal or barely normal; close to one; or such that a product of two is denormal.
        int bases[] = {lowest, lowest, -digits / 2, lowest / 2 - 4};
        return T(ldexp((choice & 4 ? -1 : 1) * (1 + unit(seed)), bases[choice % 4] + int(choice / 8 % (digits + 2))));
    }

    SLOW static void probe() {
        Buffer<T> x(2, [](u32) { return smallest_normal<T>() / 8; });
        add_two<T, fused><<<1, 1>>>(x.dev);
        x.download();
        if (x[0] == 0) skip(fused ? "the device's fused multiply-add flushes denormals" : "the device flushes denormals");
    }
};

template <class T, class Out> BOTH void arithmetic(T a, T b, T c, Out& out) {
    int exponent = 0;
    PUT(a + b);
    PUT(a * b);
    PUT(a / b);
    PUT(sqrt(fabs(a)));
    PUT(a < b);
    PUT(a == 0);
    PUT(fmin(a, b));
    PUT(bool(__builtin_isnormal(a)));
    PUT(floor(a));
    PUT(ceil(a));
    PUT(frexp(a, &exponent));
    PUT(exponent);
    PUT(ldexp(a, opaque(b > 0 ? 40 : -7)));
    PUT(fmod(a, b));
}

SAME_ON_HOST_WITH(arithmetic_f32, float, Denormals<float>) { arithmetic(a, b, c, out); }
SAME_ON_HOST_WITH(arithmetic_f64, double, Denormals<double>) { arithmetic(a, b, c, out); }

template <class T> using Fused = Denormals<T, true>;
SAME_ON_HOST_WITH(fused_f32, float, Fused<float>) { PUT(fma(a, b, c)); }
SAME_ON_HOST_WITH(fused_f64, double, Fused<double>) { PUT(fma(a, b, c)); }

SAME_ON_HOST_WITH(conversions, float, Denormals<float>) {
    PUT(double(a));
    PUT(float(opaque(double(a)) * b));
}

// The library scales these arguments itself, as the hardware's approximations flush.
__global__ void library(const float* in, float* out) {
    float x = fabsf(in[global_id()]);
    out[3 * global_id()] = log2f(x);
    out[3 * global_id() + 1] = rsqrtf(x);
    out[3 * global_id() + 2] = exp2f(-126 - threadIdx.x * 0.09f);
}

CASE(math_library) {
    Buffer<float> in(256, [](u32 i) { return Denormals<float>::get(i, 0); }), out(3 * 256);
    library<<<1, 256>>>(in.dev, out.dev);
    out.download();
    for (u32 i = 0; i < out.size; i++) {
        double x = fabs(in[i / 3]), wanted[] = {log2(x), 1 / sqrt(x), exp2(double(-126 - i / 3 * 0.09f))};
        if (!(fabs(out[i] - wanted[i % 3]) <= 3 * fmax(fabs(wanted[i % 3]) * 0x1p-23, 0x1p-149)))
            fail("out[%u] for %a: got %a, wanted %a", i, x, out[i], wanted[i % 3]);
    }
}
