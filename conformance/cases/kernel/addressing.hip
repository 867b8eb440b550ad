// Loads and stores of every width, at every alignment, in every address space.
// slow: :private_at_any :flat_unaligned
#include "../check.h"

enum Space { Global, Shared, Private, Flat };

constexpr u32 threads = 96, blocks = 4;

template <class Word, u32 count> BOTH void move_words(u8* to, const u8* from) {
    Word words[count];
    __builtin_memcpy(words, from, sizeof words);
    for (u32 k = 0; k < count; k++) words[k] = Word(words[k] * 3 + k);
    __builtin_memcpy(to, words, sizeof words);
}

// An odd size, so that neighbouring threads share words.
struct Unaligned {
    static constexpr u32 size = 37, alignment = 1;
    template <class Word, u32 count> BOTH static void move(u8* bytes, u32 seed) {
        constexpr u32 places = size - sizeof(Word) * count + 1;
        move_words<Word, count>(bytes + mix(seed) % places, bytes + (mix(seed) >> 16) % places);
    }
};

struct Aligned {
    static constexpr u32 size = 64, alignment = 16;
    template <class Word, u32 count> BOTH static void move(u8* bytes, u32 seed) {
        constexpr u32 step = count == 3 ? 16 : sizeof(Word) * count;
        move_words<Word, count>((u8*)__builtin_assume_aligned(bytes + mix(seed) % (size / step) * step, step),
                                (u8*)__builtin_assume_aligned(bytes + (mix(seed) >> 16) % (size / step) * step, step));
    }
};

template <class Layout> BOTH void churn(u8* bytes, u32 seed) {
#pragma nounroll
    for (u32 round = 0; round < 3; round++, seed += 8) {
        Layout::template move<u32, 4>(bytes, seed);
        Layout::template move<u32, 3>(bytes, seed + 1);
        Layout::template move<u64, 1>(bytes, seed + 2);
        Layout::template move<u32, 1>(bytes, seed + 3);
        Layout::template move<u16, 1>(bytes, seed + 4);
        Layout::template move<u8, 1>(bytes, seed + 5);
    }
}

template <Space space, class Layout> __global__ void churn_in(u8* data) {
    constexpr u32 size = Layout::size;
    __shared__ __attribute__((aligned(16))) u8 shared[threads * size];
    __attribute__((aligned(16))) u8 local[size + 256];
    u32 i = global_id(), where = space == Flat ? mix(i) % 3 : space;
    u8* own = data + i * size;
    u8* bytes = where == Global ? own : where == Shared ? shared + threadIdx.x * size : local + i % 16 * Layout::alignment;
    if (space == Flat) bytes = opaque(bytes);
#pragma nounroll
    for (u32 k = 0; k < size && where != Global; k++) bytes[k] = own[k];
    churn<Layout>(bytes, 100 * i);
    __syncthreads();
#pragma nounroll
    for (u32 k = 0; k < size && where != Global; k++) own[k] = bytes[k];
}

template <Space space, class Layout> SLOW void check_churn() {
    Buffer<u8> data(blocks * threads * Layout::size, mix);
    u8* wanted = (u8*)memcpy(zeroed<u8>(data.size), data.host, data.size);
    for (u32 i = 0; i < blocks * threads; i++) churn<Layout>(wanted + i * Layout::size, 100 * i);
    churn_in<space, Layout><<<blocks, threads>>>(data.dev);
    data.expect(Layout::alignment == 1 ? "unaligned" : "aligned", [&](u32 i) { return wanted[i]; });
}

CASE(global_at_any_alignment) { check_churn<Global, Aligned>(), check_churn<Global, Unaligned>(); }
CASE(shared_at_any_alignment) { check_churn<Shared, Aligned>(), check_churn<Shared, Unaligned>(); }
CASE(private_at_any_alignment) { check_churn<Private, Aligned>(), check_churn<Private, Unaligned>(); }
CASE(flat_aligned) { check_churn<Flat, Aligned>(); }
CASE(flat_unaligned) { check_churn<Flat, Unaligned>(); }

__global__ void move_quads(u8* to, const u8* from, u32 stride) {
    move_words<u32, 4>(to + threadIdx.x * stride, from + threadIdx.x * 16);
}

// What held for the pointers of one launch need not hold for the next.
CASE(alignment_changes_between_launches) {
    const u32 launches[][3] = {{0, 0, 16}, {0, 8, 16}, {4, 0, 16}, {0, 0, 18}, {2, 1, 32}, {3, 4, 17}, {16, 32, 16}};
    Buffer<u8> from(2048, mix);
    for (const u32* launch : launches) {
        Buffer<u8> to(2100, zero);
        u8* wanted = zeroed<u8>(to.size);
        for (u32 t = 0; t < 64; t++) move_words<u32, 4>(wanted + launch[0] + t * launch[2], &from[launch[1] + t * 16]);
        move_quads<<<1, 64>>>(to.dev + launch[0], from.dev + launch[1], launch[2]);
        to.expect("to", [&](u32 i) { return wanted[i]; });
    }
}

// Loads that extend, and loads and stores that touch half of a register.
__global__ void narrow(const u8* in, u32* out, u8* bytes) {
    using Shorts = i16 __attribute__((ext_vector_type(2)));
    u32 t = threadIdx.x;
    const i16* shorts = (const i16*)in;
    out[4 * t] = ((const i8*)in)[t];
    out[4 * t + 1] = shorts[t];
    out[4 * t + 2] = as<u32>(Shorts{shorts[t + 70], shorts[3 * t]});
    out[4 * t + 3] = as<u32>(Shorts{in[t + 9], ((const i8*)in)[5 * t]});
    bytes[t] = opaque(mix(t)) >> 16;
    ((u16*)bytes)[32 + t] = opaque(mix(t)) >> 16;
}

CASE(narrow_loads_and_stores) {
    Buffer<u8> in(512, mix), bytes(192);
    Buffer<u32> out(256);
    narrow<<<1, 64>>>(in.dev, out.dev, bytes.dev);
    out.expect("out", [&](u32 i) {
        u32 t = i / 4;
        auto at = [&](u32 k) { return u32(in[2 * k] | in[2 * k + 1] << 8); };
        u32 wanted[] = {u32(i8(in[t])), u32(i16(at(t))), at(t + 70) | at(3 * t) << 16, in[t + 9] | u32(i8(in[5 * t])) << 16};
        return wanted[i % 4];
    });
    bytes.expect("bytes", [](u32 i) { return i < 64 ? mix(i) >> 16 : mix(i / 2 - 32) >> (16 + i % 2 * 8); });
}

// Scalar loads of 1 to 16 words, from an address that is only word-aligned.
__global__ void uniform_loads(const u32* __restrict__ in, u32* __restrict__ out) {
    const u32* row = in + blockIdx.x * 33;
    u32 sum = threadIdx.x;
    for (int k = -3; k < 28; k++) sum = (sum << 1 | sum >> 31) ^ row[k];
    out[global_id()] = sum + ((const u8*)in)[blockIdx.x];
}

CASE(scalar_loads) {
    Buffer<u32> in(8 * 33, mix), out(8 * 32);
    uniform_loads<<<8, 32>>>(in.dev + 3, out.dev);
    out.expect("out", [&](u32 i) {
        u32 sum = i % 32;
        for (u32 k = 0; k < 31; k++) sum = (sum << 1 | sum >> 31) ^ in[i / 32 * 33 + k];
        return sum + ((u8*)&in[3])[i / 32];
    });
}

// Flat pointers go through memory to another thread, and say which space they are in.
__global__ void classify(u32* global, u32* out) {
    __shared__ u32 shared[128];
    __shared__ u32* pointers[128];
    u32 t = threadIdx.x, local = 7;
    shared[t] = 1000 + t;
    pointers[t] = t % 3 == 0 ? global + t : t % 3 == 1 ? shared + t : nullptr;
    __syncthreads();
    u32* pointer = pointers[127 - t];
    if (!pointer) pointer = opaque(&local);
    *pointer += 1;
    auto flat = (const __attribute__((address_space(0))) void*)pointer;
    out[2 * t] = __builtin_amdgcn_is_shared(flat) + 2 * __builtin_amdgcn_is_private(flat);
    __syncthreads();
    out[2 * t + 1] = global[t] + shared[t] + local;
}

CASE(flat_pointers_stored_and_classified) {
    Buffer<u32> global(128, mix), out(256);
    classify<<<1, 128>>>(global.dev, out.dev);
    out.expect("out", [](u32 i) {
        u32 t = i / 2, space = (127 - t) % 3;
        return i % 2 == 0 ? space : mix(t) + 1000 + t + (t % 3 != 2) + 7 + (space == 2);
    });
}

// The base lies gigabytes from the buffer, so the sum carries between the halves of the address.
__global__ void far_base(uintptr_t base, const u64* offsets, u32 offset) {
    using Word = __attribute__((address_space(1))) u32;
    *(Word*)(base + offsets[threadIdx.x]) = threadIdx.x;
    *(Word*)(base + u64(offset + 4 * threadIdx.x)) = ~threadIdx.x;
}

CASE(offsets_past_two_gigabytes) {
    for (u32 distance : {0x7fffff00u, 0xfffff000u}) {
        Buffer<u32> out(128);
        Buffer<u64> offsets(64, [&](u32 t) { return u64(distance) + 4 * t; });
        far_base<<<1, 64>>>(uintptr_t(out.dev) - distance, offsets.dev, distance + 256);
        out.expect("out", [](u32 i) { return i < 64 ? i : ~(i - 64); });
    }
}
