// Memory that belongs to one thread: indexed registers, scratch, spills and the stack of a call.
// slow: :nested_calls_with_stack_frames
#include "../check.h"

// Runs a function on the device and on the host. `uniform` is a kernel argument, `own` differs by thread.
#define SAME_IN_EACH_THREAD(name, ...)                                                   \
    BOTH __attribute__((always_inline)) inline u32 name(u32 uniform, u32 own);           \
    __global__ __VA_ARGS__ void name##_kernel(u32* out, u32 uniform) {                   \
        out[global_id()] = name(uniform, mix(global_id()));                              \
    }                                                                                    \
    CASE(name) {                                                                         \
        for (u32 uniform : {5u, 0x9e3779b9u, 0x7feb352eu}) {                             \
            Buffer<u32> out(5 * 100);                                                    \
            name##_kernel<<<5, 100>>>(out.dev, uniform);                                 \
            out.expect("out", [&](u32 i) { return name(uniform, mix(i)); });             \
        }                                                                                \
    }                                                                                    \
    BOTH inline u32 name([[maybe_unused]] u32 uniform, u32 own)

template <class T, u32 size> BOTH __attribute__((always_inline)) u32 stir(u32 index, u32 own) {
    constexpr u32 unrolled = size <= 16 ? size : 1;
    T array[size];
#pragma unroll unrolled
    for (u32 i = 0; i < size; i++) array[i] = T(own * (2 * i + 1) >> 4);
    u32 sum = 0;
#pragma nounroll
    for (u32 turn = 0; turn < 24; turn++) {
        index = mix(index);
        if (own >> turn & 1) array[index % size] = T(sum >> 4);
        sum = sum * 3 + u32(i64(array[(index >> 16) % size]));
    }
    return sum;
}

SAME_IN_EACH_THREAD(small_array_uniform_index) { return stir<u32, 16>(uniform, own); }
SAME_IN_EACH_THREAD(small_array_divergent_index) { return stir<u32, 8>(own, own); }
SAME_IN_EACH_THREAD(large_array) { return stir<u32, 500>(own, own) + stir<u64, 70>(uniform, own); }
SAME_IN_EACH_THREAD(array_of_8_kb) { return stir<u32, 2000>(own, own); }
SAME_IN_EACH_THREAD(array_of_20_kb) { return stir<u32, 5000>(own, own); }
SAME_IN_EACH_THREAD(arrays_of_bytes_and_shorts) {
    return stir<i8, 301>(own, own) + stir<u8, 203>(uniform, own) + stir<i16, 151>(~own, own) + stir<u16, 99>(own, ~own);
}

// Accesses at constant offsets must see those at computed ones, and the reverse.
SAME_IN_EACH_THREAD(constant_and_computed_offsets) {
    u32 array[80];
#pragma nounroll
    for (u32 i = 0; i < 80; i++) array[i] = own + i;
    array[3] = uniform;
    array[own % 6] ^= 0x55;
    ((u8*)array)[own % 23] += 1;
    array[2] += array[3];
    return array[2] * 3 + array[(own >> 8) % 5] + array[79 - own % 3];
}

__global__ void across_barriers(u32* out) {
    __shared__ u32 indices[256];
    u32 array[100], t = threadIdx.x, sum = 0;
#pragma nounroll
    for (u32 i = 0; i < 100; i++) array[i] = global_id() * 100 + i;
    for (u32 round = 0; round < 4; round++) {
        indices[t] = mix(t + round) % 100;
        __syncthreads();
        sum += array[indices[255 - t]];
        __syncthreads();
    }
    out[global_id()] = sum;
}

CASE(scratch_is_private_across_barriers) {
    Buffer<u32> out(40 * 256);
    across_barriers<<<40, 256>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 sum = 0;
        for (u32 round = 0; round < 4; round++) sum += i * 100 + mix(255 - i % 256 + round) % 100;
        return sum;
    });
}

__device__ inline u32 in_scalar_register(u32 value) {
    asm volatile("" : "+s"(value));
    return value;
}
__host__ inline u32 in_scalar_register(u32 value) { return value; }

// More uniform values than scalar registers: they spill to lanes, some of which are inactive.
SAME_IN_EACH_THREAD(scalar_spills) {
    if (own % 3 == 0) return 0;
    u32 values[140];
#pragma unroll
    for (u32 i = 0; i < 140; i++) values[i] = in_scalar_register(uniform + i);
    u32 sum = own;
#pragma nounroll
    for (u32 turn = 0; turn <= own % 4; turn++) {
#pragma unroll
        for (u32 i = 0; i < 140; i++) sum = (sum << 1 | sum >> 31) ^ in_scalar_register(values[i]);
    }
    return sum;
}

// More live conditions than scalar registers, so lane masks spill as integers.
SAME_IN_EACH_THREAD(mask_spills) {
    bool conditions[120];
#pragma unroll
    for (u32 i = 0; i < 120; i++) conditions[i] = own < mix(i);
    u32 sum = uniform;
#pragma nounroll
    for (u32 turn = 0; turn <= uniform % 3; turn++) {
#pragma unroll
        for (u32 i = 0; i < 120; i++) sum = (conditions[i] ? sum : own) + turn + sum;
    }
    return sum;
}

SAME_IN_EACH_THREAD(vector_spills, __attribute__((amdgpu_num_vgpr(24)))) {
    u32 values[56];
#pragma unroll
    for (u32 i = 0; i < 56; i++) values[i] = opaque(own + i);
#pragma nounroll
    for (u32 turn = 0; turn < own % 4; turn++) {
#pragma unroll
        for (u32 i = 0; i < 56; i++) values[i] = opaque(values[i] ^ values[(i + 19) % 56] << 1);
    }
    u32 sum = uniform;
#pragma unroll
    for (u32 i = 0; i < 56; i++) sum = (sum << 1 | sum >> 31) ^ values[i];
    return sum;
}

#define CALLED BOTH __attribute__((noinline))

CALLED u32 leaf(u32 x, u32 y) { return x & 1 ? mix(x) + y : x / (y | 1); }

SAME_IN_EACH_THREAD(direct_calls) {
    u32 sum = leaf(own, uniform);
    if (own & 2) sum += leaf(sum, 3);
    for (u32 turn = 0; turn < own % 5; turn++) sum = leaf(sum, turn) + own;
    return sum;
}

struct Record {
    u32 words[40];
};

// The record is too large for registers: it travels on the stack, under a frame of the callee's own.
CALLED Record permute(Record in, u32 by) {
    Record out;
    for (u32 i = 0; i < 40; i++) out.words[(i * 7 + by % 40) % 40] = leaf(in.words[i], i);
    return out;
}

CALLED void bump(u32* word) { *word += 9; }

SAME_IN_EACH_THREAD(nested_calls_with_stack_frames) {
    Record record;
    for (u32 i = 0; i < 40; i++) record.words[i] = own + i * uniform;
    bump(&record.words[own % 40]);
    if (own & 64) record = permute(record, own >> 8);
    return record.words[own % 40] + record.words[7];
}

__device__ __attribute__((noinline)) u32 exchange(u32 value) {
    __shared__ u32 slots[128];
    slots[threadIdx.x] = value + blockIdx.x * blockDim.x;
    __syncthreads();
    value = slots[(threadIdx.x + 50) % 128];
    __syncthreads();
    return value;
}

__global__ void exchange_twice(u32* out) { out[global_id()] = exchange(exchange(mix(threadIdx.x)) * 3); }

CASE(call_that_uses_ids_lds_and_barriers) {
    Buffer<u32> out(3 * 128);
    exchange_twice<<<3, 128>>>(out.dev);
    out.expect("out", [](u32 i) { return mix((i + 100) % 128) * 3 + i / 128 * 128 * 4; });
}
