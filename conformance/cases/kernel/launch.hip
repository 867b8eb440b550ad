// What a launch hands to a kernel: its place in the grid, and its arguments.
#include "../check.h"

BOTH u32 volume(dim3 d) { return d.x * d.y * d.z; }
BOTH u32 pack(u32 x, u32 y, u32 z) { return x + y * 2003 + z * 4000037; }
static u32 place(u32 index, dim3 d) { return pack(index % d.x, index / d.x % d.y, index / d.x / d.y); }

// Adds, so that a thread that runs twice shows.
__global__ void locate(u32* out) {
    u32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out += 5 * (block * blockDim.x * blockDim.y * blockDim.z + thread);
    out[0] += pack(threadIdx.x, threadIdx.y, threadIdx.z);
    out[1] += pack(blockIdx.x, blockIdx.y, blockIdx.z);
    out[2] += pack(blockDim.x, blockDim.y, blockDim.z);
    out[3] += pack(gridDim.x, gridDim.y, gridDim.z);
    out[4] += __lane_id() + 1;
}

SLOW static void check_shape(dim3 grid, dim3 block) {
    Buffer<u32> out(5 * volume(grid) * volume(block), zero);
    locate<<<grid, block>>>(out.dev);
    char what[100];
    snprintf(what, sizeof what, "grid %ux%ux%u, block %ux%ux%u: out", grid.x, grid.y, grid.z, block.x, block.y, block.z);
    u32 wave = wave_size();
    out.expect(what, [&](u32 i) {
        u32 thread = i / 5 % volume(block);
        u32 wanted[] = {place(thread, block), place(i / 5 / volume(block), grid), pack(block.x, block.y, block.z),
                        pack(grid.x, grid.y, grid.z), thread % wave + 1};
        return wanted[i % 5];
    });
}

CASE(odd_shapes) {
    for (dim3 block : {dim3(1), dim3(33), dim3(7, 5, 3), dim3(1, 9, 11), dim3(16, 16), dim3(3, 7, 5)})
        check_shape(dim3(3, 2, 5), block);
}

CASE(blocks_of_1024_threads) {
    for (dim3 block : {dim3(1024), dim3(1, 1024), dim3(1, 1, 1024), dim3(8, 4, 32), dim3(11, 31, 3)})
        check_shape(dim3(2, 1, 2), block);
}

static u32 past_65535(hipDeviceAttribute_t limit) {
    CHECK(attribute(limit) > 65535);
    return attribute(limit) < 70001 ? attribute(limit) : 70001;
}

CASE(long_grid_x) { check_shape(dim3(140001, 1, 1), 2); }
CASE(long_grid_y) { check_shape(dim3(2, past_65535(hipDeviceAttributeMaxGridDimY), 1), 1); }
CASE(long_grid_z) { check_shape(dim3(1, 2, past_65535(hipDeviceAttributeMaxGridDimZ)), 1); }

// The kernel asks for no x, so the registers that hold y and z are not the usual ones.
__global__ void only_z(u32* out) { out[blockIdx.z * 4 + threadIdx.z] = 10 * blockIdx.z + threadIdx.z; }

CASE(only_some_ids) {
    Buffer<u32> out(12);
    only_z<<<dim3(2, 2, 3), dim3(5, 3, 4)>>>(out.dev);
    out.expect("out", [](u32 i) { return i / 4 * 10 + i % 4; });
}

struct Odd {
    u8 bytes[3];
};
struct alignas(32) Padded {
    i16 first;
    double second;
};
struct Nothing {};

__global__ void mixed(i8 a, double b, u16 c, Odd d, bool e, float f, Nothing, Padded g, u8 h, u64* out, uint3 i, i16 j) {
    u64 values[] = {u64(a), as<u64>(b), c, d.bytes[0], d.bytes[2], e, as<u32>(f), u64(g.first), as<u64>(g.second),
                    h, i.x, i.z, u64(j)};
    for (u64 value : values) *out++ = value;
}

CASE(arguments_of_mixed_sizes) {
    Buffer<u64> out(13);
    mixed<<<1, 1>>>(-3, 0.1, 65000, {{1, 2, 254}}, true, -2.5f, {}, {-9, 1e300}, 200, out.dev, {7, 8, 9}, -32768);
    u64 wanted[] = {u64(-3), as<u64>(0.1), 65000, 1, 254, 1, as<u32>(-2.5f), u64(-9), as<u64>(1e300), 200, 7, 9, u64(-32768)};
    out.expect("out", [&](u32 i) { return wanted[i]; });
}

template <u32 count> struct Words {
    u32 at[count];
};

// Reads its argument at a constant, a uniform and a divergent index, and a hidden argument after it.
template <u32 count> __global__ void indexed(u32* out, Words<count> words) {
    u32 i = global_id();
    out[i] = words.at[count - 1] + 3 * words.at[blockIdx.x * 7 % count] + 5 * words.at[i % count] +
             ((const u8*)words.at)[mix(i) % (4 * count)] + gridDim.x;
}

// Each launch must keep the arguments that it was given, though the host changes them at once.
template <u32 count> SLOW void check_indexed() {
    constexpr u32 launches = 40, each = 1024;
    Buffer<u32> out(launches * each);
    Words<count> words;
    for (u32 launch = 0; launch < launches; launch++) {
        for (u32 k = 0; k < count; k++) words.at[k] = mix(launch * count + k);
        indexed<<<each / 64, 64>>>(out.dev + launch * each, words);
    }
    char what[40];
    snprintf(what, sizeof what, "with %u words: out", count);
    out.expect(what, [](u32 at) {
        u32 i = at % each, byte = mix(i) % (4 * count);
        auto word = [&](u32 k) { return mix(at / each * count + k); };
        return word(count - 1) + 3 * word(i / 64 * 7 % count) + 5 * word(i % count) +
               u8(word(byte / 4) >> byte % 4 * 8) + each / 64;
    });
}

// Sizes on both sides of what Vulkan drivers take as push constants.
CASE(indexed_arguments) { check_indexed<5>(), check_indexed<30>(), check_indexed<56>(), check_indexed<63>(); }
CASE(arguments_of_4_kib) { check_indexed<1022>(); }

__global__ void modifies(u32* out, Words<100> words) {
    words.at[threadIdx.x] += 1000;
    out[global_id()] = words.at[threadIdx.x / 2 * 2];
}

CASE(each_thread_has_its_own_copy_of_an_argument) {
    Buffer<u32> out(300);
    Words<100> words;
    for (u32 k = 0; k < 100; k++) words.at[k] = k;
    modifies<<<3, 100>>>(out.dev, words);
    out.expect("out", [](u32 i) { return i % 2 ? i % 100 - 1 : i % 100 + 1000; });
}
