// The smallest kernels: if one of these fails, start here.
#include "../check.h"

__global__ void empty() {}

CASE(empty_kernel) {
    empty<<<1, 1>>>();
    finish();
}

__global__ void store(u32* out, u32 value) { *out = value; }

CASE(store_one_word) {
    Buffer<u32> out(1);
    store<<<1, 1>>>(out.dev, 0x12345678);
    out.expect("out", [](u32) { return 0x12345678; });
}

__global__ void iota(u32* out) { out[global_id()] = global_id(); }

CASE(thread_ids) {
    Buffer<u32> out(5 * 64);
    iota<<<5, 64>>>(out.dev);
    out.expect("out", [](u32 i) { return i; });
}

__global__ void add(const float* a, const float* b, float* sum, u32 count) {
    u32 i = global_id();
    if (i < count) sum[i] = a[i] + b[i];
}

CASE(vector_add) {
    constexpr u32 count = 1001;
    Buffer<float> a(count, unit), b(count, [](u32 i) { return i * 0.37f; }), sum(count);
    add<<<4, 256>>>(a.dev, b.dev, sum.dev, count);
    sum.expect("sum", [&](u32 i) { return a[i] + b[i]; });
}

__global__ void saxpy(float a, const float* x, float* y, size_t count) {
    for (size_t i = global_id(); i < count; i += gridDim.x * blockDim.x) y[i] = fmaf(a, x[i], y[i]);
}

CASE(grid_stride_loop) {
    constexpr u32 count = 10007;
    Buffer<float> x(count, unit), y(count, [](u32 i) { return -0.01f * i; });
    saxpy<<<3, 96>>>(1.7f, x.dev, y.dev, count);
    y.expect("y", [&](u32 i) { return fmaf(1.7f, x[i], -0.01f * i); });
}

__global__ void gather(const u64* in, const i32* offsets, u64* out) { out[global_id()] = in[offsets[global_id()]]; }

CASE(gather_with_negative_offsets) {
    Buffer<u64> in(1000, mix64), out(256);
    Buffer<i32> offsets(256, [](u32 i) { return i32(mix(i) % 1000) - 500; });
    gather<<<2, 128>>>(in.dev + 500, offsets.dev, out.dev);
    out.expect("out", [&](u32 i) { return in[500 + offsets[i]]; });
}

struct Node {
    const Node* next;
    u32 value;
};

__global__ void walk(const Node* nodes, u32* out) {
    u32 sum = 0;
    for (const Node* node = nodes + threadIdx.x; node; node = node->next) sum = sum * 31 + node->value;
    out[threadIdx.x] = sum;
}

CASE(pointers_stored_in_memory) {
    constexpr u32 count = 100;
    auto next = [](u32 i) { return i + 1 + mix(i) % 9; };
    Buffer<Node> nodes(count);
    Buffer<u32> out(count);
    for (u32 i = 0; i < count; i++) nodes[i] = {next(i) < count ? nodes.dev + next(i) : nullptr, mix(~i)};
    nodes.upload();
    walk<<<1, count>>>(nodes.dev, out.dev);
    out.expect("out", [&](u32 i) {
        u32 sum = 0;
        for (; i < count; i = next(i)) sum = sum * 31 + mix(~i);
        return sum;
    });
}

// Uniform addresses are read by scalar loads, which must not serve an earlier launch's value.
__global__ void step(const u32* __restrict__ in, u32* __restrict__ out) { out[threadIdx.x] = in[5] * 3 + threadIdx.x; }

CASE(launch_sees_the_one_before) {
    Buffer<u32> a(64, mix), b(64);
    u32 fifth = mix(5);
    for (u32 i = 0; i < 20; i++) {
        step<<<1, 64>>>(a.dev, b.dev);
        step<<<1, 64>>>(b.dev, a.dev);
        fifth = (fifth * 3 + 5) * 3 + 5;
    }
    a.expect("a", [&](u32 i) { return fifth - 5 + i; });
}
