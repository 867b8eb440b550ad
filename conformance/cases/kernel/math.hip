// The device math library against the host's long double one.
// The bounds, in units in the last place, are those of OpenCL, to which AMD's library is built.
// slow: :gamma_functions_f64
#include "../check.h"

using Exact = long double;

// Arguments are drawn evenly from low to high, or with even logarithms if `geometric`.
struct Range {
    double low, high;
    bool geometric = false;

    SLOW double draw(u32 seed) const {
        return geometric ? exp(log(low) + unit(seed) * (log(high) - log(low))) : low + unit(seed) * (high - low);
    }
};

struct Domain {
    Range x, y = {0, 0};
};

struct Function {
    const char* name;
    Exact (*exact)(Exact, Exact);
    double ulps;
    // An error that is allowed whatever the size of the result.
    double absolute = 0;
};

template <class T> SLOW void judge(Function function, T x, T y, T got) {
    constexpr int digits = sizeof(T) == 4 ? 24 : 53;
    Exact wanted = function.exact(x, y);
    // Close to underflow the library's low-order terms are denormal.
    if (wanted != 0 && fabsl(wanted) < ldexpl(smallest_normal<T>(), digits + 4)) return;
    if (wanted == 0 || !isfinite(T(wanted))) {
        if (!(Value(got) != Value(T(wanted))) || fabsl(got - wanted) < function.absolute) return;
        return fail("%s(%.17g, %.17g): got %.17g, wanted %.17Lg", function.name, x, y, got, wanted);
    }
    Exact error = fabsl(got - wanted), ulps = ldexpl(error, digits - 1 - ilogbl(wanted));
    if (!(ulps <= function.ulps || error < function.absolute))
        fail("%s(%.17g, %.17g): got %.17g, wanted %.17Lg: %.3Lg ulps, past %g", function.name, x, y, got, wanted, ulps,
             function.ulps);
}

template <class T>
SLOW void measure(void (*kernel)(const T*, T*), Function function, bool edges, std::initializer_list<Domain> domains) {
    static const T special[] = {0, 1, 0.5, 2, 3, T(1e-10), T(1e10), sizeof(T) == 4 ? FLT_MAX : DBL_MAX, INFINITY, NAN};
    constexpr u32 each = 448;
    u32 count = each * (domains.size() + edges);
    Buffer<T> in(2 * count), out(count);
    for (u32 i = 0; i < 2 * count; i++) {
        if (i / 2 / each < domains.size()) {
            const Domain& domain = domains.begin()[i / 2 / each];
            in[i] = T((i & 1 ? domain.y : domain.x).draw(i));
        } else {
            u32 which = (i & 1 ? i / 2 / 20 : i / 2) % 20;
            in[i] = which & 1 ? -special[which / 2] : special[which / 2];
        }
    }
    in.upload();
    kernel<<<count / 64, 64>>>(in.dev, out.dev);
    out.download();
    for (u32 i = 0; i < count; i++) judge(function, in[2 * i], in[2 * i + 1], out[i]);
}

#define FUNCTION(name, on_device, exact, ...)                                                              \
    template <class T> __global__ void name##_kernel(const T* in, T* out) {                                \
        [[maybe_unused]] T x = in[2 * global_id()], y = in[2 * global_id() + 1];                           \
        out[global_id()] = on_device;                                                                      \
    }                                                                                                      \
    template <class T> SLOW void check_##name(std::initializer_list<Domain> domains, bool edges = true) {  \
        auto reference = [](Exact x, [[maybe_unused]] Exact y) -> Exact { return exact; };                 \
        measure<T>(name##_kernel<T>, {#name, reference, __VA_ARGS__}, edges, domains);                     \
    }
#define UNARY(name, ulps) FUNCTION(name, name(x), name##l(x), ulps)
#define BINARY(name, ulps) FUNCTION(name, name(x, y), name##l(x, y), ulps)

UNARY(sin, 4)
UNARY(cos, 4)
UNARY(tan, 5)
UNARY(asin, 4)
UNARY(acos, 4)
UNARY(atan, 5)
BINARY(atan2, 6)
UNARY(exp, 3)
UNARY(exp2, 3)
UNARY(log, 3)
UNARY(log2, 3)
UNARY(log10, 3)
BINARY(pow, 16)
UNARY(cbrt, 2)
BINARY(hypot, 4)
UNARY(sinh, 4)
UNARY(cosh, 4)
UNARY(tanh, 5)
UNARY(asinh, 4)
UNARY(atanh, 5)
UNARY(erf, 16)
UNARY(erfc, 16)
UNARY(tgamma, 16)
UNARY(lgamma, 16)
BINARY(fmod, 0)
BINARY(remainder, 0)
FUNCTION(rsqrt, sizeof x == 4 ? rsqrtf(x) : rsqrt(double(x)), 1 / sqrtl(x), 2)
// AMD's library gives +0 for -0 in these two, and misses the bound in the third.
FUNCTION(expm1, expm1(x), expm1l(x), 3, DBL_MIN)
FUNCTION(log1p, log1p(x), log1pl(x), 2, DBL_MIN)
FUNCTION(tgamma_below_zero, tgamma(x), tgammal(x), 48)

template <class T> constexpr double huge = sizeof(T) == 4 ? 1e38 : 1e308;
template <class T> constexpr Range positive = {sizeof(T) == 4 ? 1e-28 : 1e-280, huge<T>, true};
constexpr Range near_zero = {1e-9, 0.1, true};

#define IN_BOTH_PRECISIONS(name)           \
    template <class T> SLOW void name();   \
    CASE(name##_f32) { name<float>(); }    \
    CASE(name##_f64) { name<double>(); }   \
    template <class T> void name()

IN_BOTH_PRECISIONS(sine_and_cosine) {
    std::initializer_list<Domain> angles = {{{-7, 7}}, {near_zero}, {{3.14159, 3.1416}}, {{1.57079, 1.5708}},
                                            {{-2e5, 2e5}}, {{1e5, 1e12, true}}, {{1e9, huge<T>, true}}};
    check_sin<T>(angles);
    check_cos<T>(angles);
    check_tan<T>(angles);
}

IN_BOTH_PRECISIONS(inverse_trigonometry) {
    check_asin<T>({{{-1, 1}}, {near_zero}, {{0.9999, 1}}});
    check_acos<T>({{{-1, 1}}, {{0.9999, 1}}, {{-1, -0.9999}}});
    check_atan<T>({{{-4, 4}}, {{1e-10, 1e20, true}}});
    check_atan2<T>({{{-4, 4}, {-4, 4}}, {{1e-9, 1e9, true}, {-100, 100}}});
}

IN_BOTH_PRECISIONS(exponentials) {
    double top = log(huge<T>) + 2;
    check_exp<T>({{{-2, 2}}, {{-top, top}}});
    check_exp2<T>({{{-2, 2}}, {{-1.45 * top, 1.45 * top}}});
    check_expm1<T>({{{-2, 2}}, {near_zero}, {{-top, top}}});
}

// Near 1, a driver's own logarithm has only an absolute bound.
IN_BOTH_PRECISIONS(logarithms) {
    std::initializer_list<Domain> arguments = {{{0.5, 2}}, {{0.99, 1.01}}, {{0.99999, 1.00001}}, {positive<T>}};
    check_log<T>(arguments);
    check_log2<T>(arguments);
    check_log10<T>(arguments);
    check_log1p<T>({{{-1, 2}}, {near_zero}, {{1, 1e20, true}}});
}

IN_BOTH_PRECISIONS(powers_and_roots) {
    check_pow<T>({{{0, 10}, {-20, 20}}, {{0.999, 1.001}, {-5e4, 5e4}}, {{1e-20, 1e20, true}, {-2, 2}},
                  {{-3, 0}, {7, 7}}});
    check_cbrt<T>({{{-9, 9}}, {positive<T>}});
    check_rsqrt<T>({{{0, 4}}, {positive<T>}});
    check_hypot<T>({{{-4, 4}, {-4, 4}}, {positive<T>, positive<T>}});
}

IN_BOTH_PRECISIONS(hyperbolic) {
    check_sinh<T>({{{-3, 3}}, {near_zero}, {{-80, 80}}});
    check_cosh<T>({{{-3, 3}}, {{-80, 80}}});
    check_tanh<T>({{{-1, 1}}, {near_zero}, {{-25, 25}}});
    check_asinh<T>({{{-3, 3}}, {{1e-9, 1e15, true}}});
    check_atanh<T>({{{-1, 1}}, {near_zero}});
}

IN_BOTH_PRECISIONS(error_functions) {
    check_erf<T>({{{-6, 6}}, {near_zero}});
    check_erfc<T>({{{-3, 3}}, {{3, sizeof(T) == 4 ? 8 : 25}}});
}

IN_BOTH_PRECISIONS(gamma_functions) {
    check_tgamma<T>({{{0, 4}}, {{4, 34}}});
    check_tgamma_below_zero<T>({{{-10, 0}}}, false);
    check_lgamma<T>({{{0.01, 0.9}}, {{2.1, 10}}, {{10, 1e20, true}}});
}

IN_BOTH_PRECISIONS(remainders) {
    std::initializer_list<Domain> pairs = {{{-100, 100}, {-9, 9}}, {{1, huge<T>, true}, {1e-5, 1e5, true}}};
    check_fmod<T>(pairs);
    check_remainder<T>(pairs);
}

// These are one hardware approximation each, or little more.
FUNCTION(fast_sin, __sinf(x), sinl(x), 0, 1e-5)
FUNCTION(fast_cos, __cosf(x), cosl(x), 0, 1e-5)
FUNCTION(fast_exp, __expf(x), expl(x), 10)
FUNCTION(fast_log2, __builtin_amdgcn_logf(x), log2l(x), 2)
FUNCTION(fast_reciprocal, __builtin_amdgcn_rcpf(x), 1 / x, 1.5)
FUNCTION(fast_sqrt, __builtin_amdgcn_sqrtf(x), sqrtl(x), 1.5)

CASE(hardware_approximations) {
    check_fast_sin<float>({{{-6.3, 6.3}}}, false);
    check_fast_cos<float>({{{-6.3, 6.3}}}, false);
    check_fast_exp<float>({{{-4, 4}}}, false);
    check_fast_log2<float>({{{0.99, 1.01}}, {positive<float>}});
    check_fast_reciprocal<float>({{{-4, 4}}, {positive<float>}});
    check_fast_sqrt<float>({{{0, 4}}, {positive<float>}});
}
