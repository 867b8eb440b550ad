// Shared memory and barriers.
#include "../check.h"

template <class T> __global__ void reverse(const T* in, T* out) {
    __shared__ T tile[200];
    tile[threadIdx.x] = in[global_id()];
    __syncthreads();
    out[global_id()] = tile[199 - threadIdx.x];
}

template <class T> SLOW void check_reverse(const char* what) {
    constexpr u32 size = sizeof(T);
    Buffer<u8> in(600 * size, mix), out(600 * size);
    reverse<<<3, 200>>>((const T*)in.dev, (T*)out.dev);
    out.expect(what, [&](u32 i) { return in[(i / size / 200 * 200 + 199 - i / size % 200) * size + i % size]; });
}

CASE(static_words) { check_reverse<u32>("u32"); }

CASE(static_wide) {
    check_reverse<u64>("u64");
    check_reverse<uint3>("uint3");
    check_reverse<uint4>("uint4");
}

// Neighbouring bytes come from different waves, so a store that rewrites its whole word loses some.
__global__ void sub_word(i32* out) {
    __shared__ i8 bytes[256];
    __shared__ i16 shorts[256];
    u32 t = threadIdx.x, mine = t % 64 * 4 + t / 64;
    bytes[mine] = mix(mine);
    shorts[mine] = mix(mine) >> 16;
    __syncthreads();
    out[4 * t] = bytes[t];
    out[4 * t + 1] = u8(bytes[t ^ 1]);
    out[4 * t + 2] = shorts[t];
    out[4 * t + 3] = u16(shorts[t ^ 1]);
}

CASE(bytes_and_shorts) {
    Buffer<i32> out(1024);
    sub_word<<<1, 256>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 own = mix(i / 4), other = mix(i / 4 ^ 1);
        i32 wanted[] = {i8(own), u8(other), i16(own >> 16), u16(other >> 16)};
        return wanted[i % 4];
    });
}

// Written at one width and read at others, with the paired and strided instructions.
__global__ void views(u32* out) {
    __shared__ __attribute__((aligned(16))) u32 words[1024];
    u32 t = threadIdx.x, u = 127 - t;
    for (u32 k = 0; k < 8; k++) words[t + 128 * k] = mix(t + 128 * k);
    __syncthreads();
    u32 quad[4];
    u64 pairs[2];
    __builtin_memcpy(quad, __builtin_assume_aligned(words + 4 * u, 16), 16);
    __builtin_memcpy(pairs, __builtin_assume_aligned(words + 2 * u, 8), 8);
    __builtin_memcpy(pairs + 1, __builtin_assume_aligned(words + 2 * u + 512, 8), 8);
    out[4 * t] = quad[0] + 3 * quad[1] + 5 * quad[2] + 7 * quad[3];
    out[4 * t + 1] = (pairs[0] - pairs[1]) >> 20;
    out[4 * t + 2] = words[u + 1] - words[u + 6];
    out[4 * t + 3] = ((u8*)words)[5 * t];
}

CASE(one_array_at_several_widths) {
    Buffer<u32> out(512);
    views<<<1, 128>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 t = i / 4, u = 127 - t;
        auto pair = [](u32 at) { return u64(mix(at + 1)) << 32 | mix(at); };
        u32 wanted[] = {mix(4 * u) + 3 * mix(4 * u + 1) + 5 * mix(4 * u + 2) + 7 * mix(4 * u + 3),
                        u32((pair(2 * u) - pair(2 * u + 512)) >> 20), mix(u + 1) - mix(u + 6),
                        u8(mix(5 * t / 4) >> (5 * t % 4 * 8))};
        return wanted[i % 4];
    });
}

__global__ void dynamic(u64* out, u32 count) {
    __shared__ u8 fixed[67];
    extern __shared__ u64 rest[];
    u32 t = threadIdx.x;
    fixed[t] = t + blockIdx.x;
    for (u32 i = t; i < count; i += 67) rest[i] = mix64(i + blockIdx.x);
    __syncthreads();
    u64 sum = fixed[66 - t];
    for (u32 i = t; i < count; i += 67) sum += rest[count - 1 - i];
    out[global_id()] = sum;
}

CASE(dynamic_after_static) {
    for (u32 count : {1, 3900, 500}) {
        Buffer<u64> out(3 * 67);
        dynamic<<<3, 67, count * 8>>>(out.dev, count);
        out.expect("out", [&](u32 at) {
            u32 block = at / 67, t = at % 67;
            u64 sum = 66 - t + block;
            for (u32 i = t; i < count; i += 67) sum += mix64(count - 1 - i + block);
            return sum;
        });
    }
}

// The compiler drops s_barrier when the block is a single wave.
__global__ __launch_bounds__(32) void one_wave_scan(u32* data) {
    __shared__ u32 sums[32];
    u32 t = threadIdx.x;
    sums[t] = data[global_id()];
    for (u32 step = 1; step < 32; step *= 2) {
        __syncthreads();
        u32 left = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += left;
    }
    __syncthreads();
    data[global_id()] = sums[31 - t];
}

CASE(one_wave_block) {
    Buffer<u32> data(4 * 32, mix);
    one_wave_scan<<<4, 32>>>(data.dev);
    data.expect("data", [](u32 i) {
        u32 sum = 0;
        for (u32 k = 0; k <= 31 - i % 32; k++) sum += mix(i / 32 * 32 + k);
        return sum;
    });
}

// No barrier at all: the lanes of a wave run in lockstep.
__global__ void lockstep(u32* data) {
    __shared__ volatile u32 slots[128];
    u32 t = threadIdx.x, value = data[global_id()];
    for (u32 step = 1; step < warpSize; step *= 2) {
        slots[t] = value;
        value = value * 3 + slots[t ^ step];
    }
    data[global_id()] = value;
}

static u32 butterfly(u32 i, u32 step) {
    return step == 0 ? mix(i) : butterfly(i, step / 2) * 3 + butterfly(i ^ step, step / 2);
}

CASE(wave_synchronous) {
    Buffer<u32> data(256, mix);
    lockstep<<<2, 128>>>(data.dev);
    u32 wave = wave_size();
    data.expect("data", [&](u32 i) { return butterfly(i, wave / 2); });
}

// Passes values round the first `live` threads.
__device__ u32 rotate(u32* ring, u32 value, u32 live) {
    ring[threadIdx.x] = value;
    __syncthreads();
    value = value * 3 + ring[(threadIdx.x + 37) % live];
    __syncthreads();
    return value;
}

static void rotate_on_host(u32* values, u32 live) {
    u32 ring[1024];
    memcpy(ring, values, 4 * live);
    for (u32 t = 0; t < live; t++) values[t] = values[t] * 3 + ring[(t + 37) % live];
}

__global__ void ring_loop(u32* data, u32 rounds, u32 live) {
    __shared__ u32 ring[1024];
    if (threadIdx.x >= live) return;
    u32 value = data[global_id()];
    for (u32 round = 0; round < rounds + blockIdx.x; round++) value = rotate(ring, value, live);
    data[global_id()] = value;
}

SLOW static void check_ring(u32 threads, u32 live) {
    Buffer<u32> data(3 * threads, mix);
    ring_loop<<<3, threads>>>(data.dev, 5, live);
    u32* wanted = (u32*)memcpy(zeroed<u32>(data.size), data.host, data.bytes());
    for (u32 block = 0; block < 3; block++)
        for (u32 round = 0; round < 5 + block; round++) rotate_on_host(wanted + block * threads, live);
    data.expect("data", [&](u32 i) { return wanted[i]; });
}

CASE(barriers_in_a_loop) {
    check_ring(1024, 1024);
    check_ring(97, 97);
}

// On AMD hardware a wave that has ended no longer counts at a barrier.
CASE(barriers_after_waves_return) {
    for (u32 live : {192, 130, 64, 5}) check_ring(256, live);
}

// The first waves leave, one more group before each round, and the last keeps going.
__global__ void dwindle(u32* out) {
    __shared__ u32 slots[256];
    u32 t = threadIdx.x, value = mix(t);
    for (u32 round = 0;; round++) {
        slots[t] = value;
        __syncthreads();
        value = value * 3 + slots[(t + 100) % 256];
        __syncthreads();
        if (round == 2 * (t / 64)) break;
    }
    out[t] = value;
}

CASE(waves_end_between_barriers) {
    Buffer<u32> out(256);
    dwindle<<<1, 256>>>(out.dev);
    u32 values[256], slots[256];
    for (u32 t = 0; t < 256; t++) values[t] = mix(t);
    for (u32 round = 0; round <= 6; round++) {
        u32 first = (round + 1) / 2 * 64;
        for (u32 t = first; t < 256; t++) slots[t] = values[t];
        for (u32 t = first; t < 256; t++) values[t] = values[t] * 3 + slots[(t + 100) % 256];
    }
    out.expect("out", [&](u32 t) { return values[t]; });
}

__global__ void through_global(u32* scratch, u32* out) {
    u32 i = global_id(), value = mix(i);
    for (u32 round = 0; round < 3; round++) {
        scratch[i] = value;
        __syncthreads();
        value = scratch[i ^ (0x41 << round & 0xff)] + round;
        __syncthreads();
    }
    out[i] = value;
}

CASE(barrier_orders_global_memory) {
    Buffer<u32> scratch(1024), out(1024);
    through_global<<<4, 256>>>(scratch.dev, out.dev);
    out.expect("out", [](u32 i) { return mix(i ^ 0x41 ^ 0x82 ^ 0x04) + 3; });
}

__global__ void vote(u32* out) {
    u32 i = global_id(), t = threadIdx.x;
    out[3 * i] = __syncthreads_count(mix(i) % 3 == 0);
    out[3 * i + 1] = __syncthreads_and(blockIdx.x == 0 || t != 49 * blockIdx.x) != 0;
    out[3 * i + 2] = __syncthreads_or(blockIdx.x != 1 && t == 49 * blockIdx.x) != 0;
}

CASE(barriers_that_vote) {
    Buffer<u32> out(3 * 600);
    vote<<<4, 150>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 block = i / 3 / 150, count = 0;
        for (u32 t = 0; t < 150; t++) count += mix(block * 150 + t) % 3 == 0;
        u32 wanted[] = {count, block == 0, block != 1};
        return wanted[i % 3];
    });
}
