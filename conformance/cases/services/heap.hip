// malloc, free, new and delete in kernels.
// variants: -O3 | -O3 --offload-arch=gfx1100 -mcode-object-version=4
// slow: :small_and_large :holds_its_limit :new_in_ HIPVK_DISABLE version=4
// no-parallel: :holds_its_limit
#include "../check.h"

constexpr u32 threads = 256, block = 32;

// Each thread replaces its array, so that one kernel does all and is compiled once.
__global__ __launch_bounds__(block) void replace(u32** arrays, const u64* sizes, u32* sums) {
    u32 id = global_id();
    u32* old = arrays[id];
    sums[id] = old ? old[0] + old[old[0] - 1] : 0;
    delete[] old;
    u32* fresh = arrays[id] = (u32*)malloc(4 * sizes[id]);
    for (u32 i = 0; fresh && i < sizes[id]; i++) fresh[i] = i ? id : sizes[id];
}

struct Arrays {
    Buffer<u32*> arrays{threads, [](u32) { return nullptr; }};
    Buffer<u32> sums{threads};
    u64 words[threads] = {};

    // Checks the last round's contents, and that the new arrays are aligned and apart.
    template <class F> SLOW void round(F size) {
        Buffer<u64> sizes(threads, size);
        replace<<<threads / block, block>>>(arrays.dev, sizes.dev, sums.dev);
        sums.expect("sums", [&](u32 i) { return words[i] ? words[i] + i : 0; });
        arrays.download();
        for (u32 i = 0; i < threads; i++) {
            words[i] = sizes[i] < 1ull << 40 ? sizes[i] : 0;
            CHECK_EQ(arrays[i] != nullptr, words[i] != 0);
            CHECK_EQ((size_t)arrays[i] % 8, 0);
            for (u32 j = 0; j < i && words[i]; j++)
                CHECK(arrays[i] + words[i] <= arrays[j] || arrays[j] + words[j] <= arrays[i]);
        }
    }
};

CASE(small_and_large_blocks_outlive_their_kernel) {
    Arrays all;
    all.round([](u32 i) { return 2 + mix(i) % 700; });
    all.round([](u32 i) { return i % 3 ? 2 + mix(i) % 3000 : 0; });
    all.round([](u32 i) { return i == 5 ? 1ull << 50 : i == 6 ? ~0ull >> 2 : 4; });
    all.round(zero);
}

CASE(holds_its_limit_and_reuses_freed_memory) {
    size_t limit = 0;
    HIP_OK(hipDeviceSetLimit(hipLimitMallocHeapSize, 12 << 20));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceSetLimit(hipLimitMallocHeapSize, size_t(1) << 50));
    HIP_OK(hipDeviceGetLimit(&limit, hipLimitMallocHeapSize));
    CHECK_EQ(limit, 12 << 20);
    for (u32 life = 0; life < 2; life++) {
        {
            Arrays all;
            auto size = [](u32 i) { return 10000; };
            size_t first, last, total;
            all.round(size);
            HIP_OK(hipMemGetInfo(&first, &total));
            for (u32 round = 0; round < 8; round++) all.round(size);
            HIP_OK(hipMemGetInfo(&last, &total));
            CHECK(last + (16 << 20) > first);
        }
        HIP_OK(hipDeviceReset());
    }
}

struct Node {
    u32 value;
    __device__ explicit Node(u32 value) : value(value) {}
};

__global__ __launch_bounds__(block) void make_nodes(Node** nodes) { nodes[global_id()] = new Node(mix(global_id())); }

__global__ __launch_bounds__(block) void take_nodes(Node** nodes, u32* out) {
    Node* other = nodes[gridDim.x * block - 1 - global_id()];
    out[global_id()] = other->value;
    delete other;
}

CASE(new_in_one_kernel_and_delete_in_another) {
    constexpr u32 count = 2000 * block;
    Buffer<Node*> nodes(count);
    Buffer<u32> out(count);
    make_nodes<<<count / block, block>>>(nodes.dev);
    take_nodes<<<count / block, block>>>(nodes.dev, out.dev);
    out.expect("out", [](u32 i) { return mix(count - 1 - i); });
}

// One wave fetches a slab while the others of its block wait for it.
__global__ void churn(u32* out) {
    Node* node = new Node(global_id());
    out[global_id()] = opaque(node)->value;
    delete node;
}

CASE(new_in_blocks_of_several_waves) {
    Buffer<u32> out(8 * 128);
    churn<<<8, 128>>>(out.dev);
    out.expect("out", [](u32 i) { return i; });
}

// With a constant size, most of the allocator is dead code.
__global__ __launch_bounds__(block) void use_pages(u32* out) {
    volatile u32* pages = (u32*)malloc(1 << 16);
    pages[0] = global_id();
    pages[(1 << 14) - 1] = 5;
    __threadfence();
    out[global_id()] = pages[0] * pages[(1 << 14) - 1];
    // Those that stay make the heap grow.
    if (global_id() % 2) free((void*)pages);
}

CASE(grows_past_its_limit) {
    Buffer<u32> out(40 * block);
    use_pages<<<40, block>>>(out.dev);
    out.expect("out", [](u32 i) { return 5 * i; });
}
