// Calls that the compiler does not inline, and branches too long for an immediate.
// variants: -O3 | -O2 -mllvm -amdgpu-s-branch-bits=5
// slow: @O2 HIPVK_DISABLE
#include "../check.h"

#define CALLED __attribute__((noinline)) BOTH

constexpr u32 threads = 100;

template <class Body> __global__ __launch_bounds__(threads) void apply(u32* out) {
    out[threadIdx.x] = Body::run(threadIdx.x);
}

template <class Body> SLOW void same_on_host() {
    Buffer<u32> out(threads);
    apply<Body><<<1, threads>>>(out.dev);
    out.expect("out", [](u32 i) { return Body::run(i); });
}

#define CALL_CASE(name)                           \
    struct name##_body {                          \
        BOTH static u32 run(u32 x);               \
    };                                            \
    CASE(name) { same_on_host<name##_body>(); }   \
    BOTH u32 name##_body::run(u32 x)

CALLED u32 leaf(u32 x) { return x * 2654435761u + 1; }
CALLED u32 other_leaf(u32 x) { return x ^ x >> 3; }
CALLED u32 twice(u32 x) { return leaf(x) + 3 * leaf(x + 7); }
CALLED u32 tail(u32 x) { return twice(x + 1); }

CALL_CASE(nested_and_divergent) {
    u32 sum = tail(x);
    for (u32 i = 0; i < x % 5; i++) sum += (x + i) % 3 ? twice(sum) : other_leaf(sum);
    return sum;
}

CALLED void fill(u32* values, u32 count, u32 x) {
    for (u32 i = 0; i < count; i++) values[i] = leaf(x + i);
}

CALL_CASE(pointer_into_the_callers_frame) {
    u32 values[9];
    fill(values, 9, x);
    return values[x % 9] - values[x / 16];
}

CALLED u32 tree(u32 depth, u32 x) { return depth < 2 ? leaf(x) : tree(depth - 1, x + 1) ^ 5 * tree(depth - 2, x + 2); }

CALL_CASE(recursion) { return tree(x % 6, x) + tree(2, x); }

using Function = u32 (*)(u32);
CALLED u32 through(Function function, u32 x) { return function(x); }

CALL_CASE(function_pointers) {
    Function chosen = x % 3 == 0 ? leaf : x % 3 == 1 ? other_leaf : twice;
    return chosen(x) + 7 * through(other_leaf, x) + 11 * through(chosen, x + 1);
}

struct Shape {
    CALLED virtual u32 area(u32 x) const { return x; }
};
struct Square : Shape {
    CALLED u32 area(u32 x) const override { return x * x; }
};
CALLED u32 measure(const Shape& shape, u32 x) { return shape.area(x) + 1; }

CALL_CASE(virtual_functions) {
    Shape shape;
    Square square;
    return measure(x & 2 ? square : shape, x);
}
