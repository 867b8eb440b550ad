// -ffast-math turns division and the math library into the hardware's approximations.
// variants: -O3 -ffast-math | -O3 -ffast-math -fgpu-flush-denormals-to-zero --offload-arch=gfx1100
// slow: gfx1100
#include "../check.h"

constexpr u32 count = 200, results = 10;

template <class T> BOTH T result(u32 which, T x, T y) {
    switch (which) {
    case 0: return x / y;
    case 1: return 1 / sqrt(x);
    case 2: return sqrt(y);
    case 3: return exp(x);
    case 4: return log(y);
    case 5: return sin(x);
    case 6: return cos(y);
    case 7: return pow(x, y);
    case 8: return tanh(x);
    default: return fmin(x, y) * x + fmax(x, y);
    }
}

template <class T> __global__ void compute(const T* in, T* out, u32 kinds) {
    for (u32 which = 0; which < kinds; which++)
        out[threadIdx.x * kinds + which] = result(sizeof(T) == 4 ? which : which % 3, in[threadIdx.x], in[count + threadIdx.x]);
}

template <class T> SLOW void near_the_host(u32 kinds, double tolerance) {
    Buffer<T> in(2 * count, [](u32 i) { return 0.1 + 4 * unit(i); }), out(count * kinds);
    compute<<<1, count>>>(in.dev, out.dev, kinds);
    out.download();
    for (u32 i = 0; i < out.size; i++) {
        double wanted = result<double>(i % kinds, in[i / kinds], in[count + i / kinds]), error = fabs(out[i] - wanted);
        // As bits, because this build assumes that no number is NaN.
        if (as<u64>(error) > as<u64>(tolerance * (1 + fabs(wanted)))) fail("out[%u]: got %g, wanted %g", i, (double)out[i], wanted);
    }
}

CASE(floats) { near_the_host<float>(results, 1e-5); }
CASE(doubles) { near_the_host<double>(3, 1e-12); }
