// Atomic operations on global memory, on LDS, and through flat pointers to either.
// The second build uses the hardware's floating-point atomics where the first loops on a compare-and-swap.
// variants: -O3 | -O2 -munsafe-fp-atomics
// slow: @O2 :shared_integers :flat_integers :shared_reals
#include "../check.h"

enum Space { Global, Shared, Flat };

#define RELAXED __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT

// A row for each operation: how the device does it to *p, and the value that it leaves there.
#define INTEGER_OPERATIONS(ROW)                                                     \
    ROW(atomicAdd(p, b), a + b)                                                     \
    ROW(__hip_atomic_fetch_sub(p, b, RELAXED), a - b)                               \
    ROW(atomicAnd(p, b), a & b)                                                     \
    ROW(atomicOr(p, b), a | b)                                                      \
    ROW(atomicXor(p, b), a ^ b)                                                     \
    ROW(atomicExch(p, b), b)                                                        \
    ROW(atomicMin(p, b), a < b ? a : b)                                             \
    ROW(atomicMax(p, b), a > b ? a : b)                                             \
    ROW(__hip_atomic_fetch_min((S*)p, S(b), RELAXED), S(a) < S(b) ? a : b)          \
    ROW(__hip_atomic_fetch_max((S*)p, S(b), RELAXED), S(a) > S(b) ? a : b)          \
    ROW(atomicCAS(p, b, b + 99), a == b ? b + 99 : a)                               \
    ROW(increment(p, b), a >= b ? 0 : a + 1)                                        \
    ROW(decrement(p, b), a == 0 || a > b ? b : a - 1)

#define REAL_OPERATIONS(ROW)                                  \
    ROW(atomicAdd(p, b), a + b)                               \
    ROW(atomicExch(p, b), b)                                  \
    ROW(atomicMin(p, b), a < b ? a : b)                       \
    ROW(__hip_atomic_fetch_min(p, b, RELAXED), a < b ? a : b) \
    ROW(__hip_atomic_fetch_max(p, b, RELAXED), a > b ? a : b)

__device__ u32 increment(u32* p, u32 limit) { return atomicInc(p, limit); }
__device__ u32 decrement(u32* p, u32 limit) { return atomicDec(p, limit); }
__device__ u64 increment(u64* p, u64 limit) { return __builtin_amdgcn_atomic_inc64((uint64_t*)p, limit, __ATOMIC_RELAXED, "agent"); }
__device__ u64 decrement(u64* p, u64 limit) { return __builtin_amdgcn_atomic_dec64((uint64_t*)p, limit, __ATOMIC_RELAXED, "agent"); }

// A flat pointer goes to LDS in odd lanes and to global memory in even ones.
template <Space space, class T> __device__ T* place(T* global, T* shared, bool odd) {
    return space == Global ? global : space == Shared ? shared : opaque(odd ? shared : global);
}

constexpr u32 results_per_thread = 3 * 13;

// Each thread works on a cell of its own, once using the returned value and once not.
template <Space space, class T> __global__ void alone(const T* in, T* cells, T* out) {
    __shared__ T shared[64];
    u32 i = global_id();
    T a = in[2 * i], b = in[2 * i + 1];
    T* p = place<space>(cells + i, shared + threadIdx.x, i & 1);
    out += i * results_per_thread;
#define ROW(operation, result)                \
    __hip_atomic_store(p, a, RELAXED);        \
    *out++ = operation;                       \
    *out++ = __hip_atomic_load(p, RELAXED);   \
    __hip_atomic_store(p, a, RELAXED);        \
    operation;                                \
    *out++ = __hip_atomic_load(p, RELAXED);
    if constexpr (std::is_integral_v<T>) {
        using S = std::make_signed_t<T>;
        INTEGER_OPERATIONS(ROW)
    } else {
        REAL_OPERATIONS(ROW)
    }
#undef ROW
}

SLOW static void check_row(const char* what, Value a, Value b, Value got, Value wanted) {
    if (got != wanted)
        fail("%s with *p = %s, b = %s: got %s, wanted %s", what, a.show().text, b.show().text, got.show().text,
             wanted.show().text);
}

template <class T> SLOW void check_alone(void (*kernel)(const T*, T*, T*)) {
    constexpr u32 count = 2048;
    Buffer<T> in(2 * count, [](u32 i) {
        if constexpr (std::is_integral_v<T>) return Operands<T>::get(i / 2, i % 2);
        else return T(ldexp(unit(i) - 0.5, mix(i) % 16));
    });
    Buffer<T> cells(count), out(count * results_per_thread);
    kernel<<<count / 64, 64>>>(in.dev, cells.dev, out.dev);
    out.download();
    for (u32 i = 0; i < count; i++) {
        T a = in[2 * i], b = in[2 * i + 1];
        const T* got = &out[i * results_per_thread];
#define ROW(operation, result)                                     \
    check_row("returned by " #operation, a, b, *got++, a);         \
    check_row("left by " #operation, a, b, *got++, T(result));     \
    check_row("left by unused " #operation, a, b, *got++, T(result));
        if constexpr (std::is_integral_v<T>) {
            using S = std::make_signed_t<T>;
            INTEGER_OPERATIONS(ROW)
        } else {
            REAL_OPERATIONS(ROW)
        }
#undef ROW
    }
}

CASE(global_integers) { check_alone(alone<Global, u32>), check_alone(alone<Global, u64>); }
CASE(shared_integers) { check_alone(alone<Shared, u32>), check_alone(alone<Shared, u64>); }
CASE(flat_integers) { check_alone(alone<Flat, u32>), check_alone(alone<Flat, u64>); }
CASE(global_reals) { check_alone(alone<Global, float>), check_alone(alone<Global, double>); }
CASE(shared_reals) { check_alone(alone<Shared, float>), check_alone(alone<Shared, double>); }

struct Totals {
    u32 tickets, weighted, highest, wrapping;
    u64 sum, bits;
    double real_sum;
    float single_sum;
    u32 product;
    u8 bytes[4];
    u16 shorts[2];
};

BOTH bool takes_part(u32 i) { return mix(~i) % 4 != 0; }

// All lanes name one address, so the compiler combines a wave's operands and hands the results back.
__device__ void contend(Totals* totals, u32 i, u32* ticket, u32* start) {
    if (!takes_part(i)) return;
    *ticket = atomicAdd(&totals->tickets, 1);
    *start = atomicAdd(&totals->weighted, 1 + mix(i) % 3);
    atomicMax(&totals->highest, mix(i));
    atomicInc(&totals->wrapping, 99);
    atomicAdd(&totals->sum, mix64(i));
    atomicXor(&totals->bits, mix64(i));
    // Small whole numbers, whose sum is the same in any order.
    atomicAdd(&totals->real_sum, double(mix(i)));
    atomicAdd(&totals->single_sum, float(i % 16));
    for (u32 old = 0, seen; (seen = atomicCAS(&totals->product, old, (old + 1) * (mix(i) | 1) - 1)) != old;) old = seen;
    __hip_atomic_fetch_add(&totals->bytes[i % 4], u8(i), RELAXED);
    __hip_atomic_fetch_add(&totals->shorts[i % 2], u16(mix(i)), RELAXED);
}

__global__ void contend_globally(Totals* totals, u32* tickets, u32* starts) {
    contend(totals, global_id(), tickets + global_id(), starts + global_id());
}

__global__ void contend_in_lds(Totals* out, u32* tickets, u32* starts) {
    __shared__ Totals totals;
    if (threadIdx.x == 0) totals = *out;
    __syncthreads();
    contend(&totals, threadIdx.x, tickets + threadIdx.x, starts + threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *out = totals;
}

SLOW static void check_contention(void (*kernel)(Totals*, u32*, u32*), u32 blocks, u32 threads) {
    u32 count = blocks * threads;
    Buffer<Totals> totals(1, [](u32) { return Totals{}; });
    Buffer<u32> tickets(count), starts(count);
    kernel<<<blocks, threads>>>(totals.dev, tickets.dev, starts.dev);
    totals.download(), tickets.download(), starts.download();

    Totals wanted = {}, got = totals[0];
    for (u32 i = 0; i < count; i++) {
        if (!takes_part(i)) continue;
        wanted.tickets++;
        wanted.weighted += 1 + mix(i) % 3;
        if (mix(i) > wanted.highest) wanted.highest = mix(i);
        wanted.sum += mix64(i);
        wanted.bits ^= mix64(i);
        wanted.real_sum += mix(i);
        wanted.single_sum += i % 16;
        wanted.product = (wanted.product + 1) * (mix(i) | 1) - 1;
        wanted.bytes[i % 4] += i;
        wanted.shorts[i % 2] += mix(i);
    }
    CHECK_EQ(got.tickets, wanted.tickets);
    CHECK_EQ(got.weighted, wanted.weighted);
    CHECK_EQ(got.highest, wanted.highest);
    CHECK_EQ(got.wrapping, wanted.tickets % 100);
    CHECK_EQ(got.sum, wanted.sum);
    CHECK_EQ(got.bits, wanted.bits);
    CHECK_EQ(got.real_sum, wanted.real_sum);
    CHECK_EQ(got.single_sum, wanted.single_sum);
    CHECK_EQ(got.product, wanted.product);
    for (u32 k = 0; k < 4; k++) CHECK_EQ(got.bytes[k], wanted.bytes[k]);
    for (u32 k = 0; k < 2; k++) CHECK_EQ(got.shorts[k], wanted.shorts[k]);

    // The returned values must divide each counter's range with no overlap.
    bool *ticket_taken = zeroed<bool>(wanted.tickets), *unit_taken = zeroed<bool>(wanted.weighted);
    for (u32 i = 0; i < count; i++) {
        if (!takes_part(i)) continue;
        if (tickets[i] >= wanted.tickets || ticket_taken[tickets[i]]) fail("thread %u: ticket %u", i, tickets[i]);
        else ticket_taken[tickets[i]] = true;
        for (u32 k = 0, at = starts[i]; k < 1 + mix(i) % 3; k++, at++) {
            if (at >= wanted.weighted || unit_taken[at]) fail("thread %u: range from %u", i, starts[i]);
            else unit_taken[at] = true;
        }
    }
}

CASE(contention_on_global) { check_contention(contend_globally, 24, 100); }
CASE(contention_on_lds) { check_contention(contend_in_lds, 1, 500); }
