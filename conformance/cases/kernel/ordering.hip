// Fences, and messages between blocks and between waves.
// A block only ever waits for one that took an earlier ticket, and so is already running.
#include "../check.h"

struct Control {
    u32 tickets, timeouts;
};

// Polls until ready() holds. Once one wait has run out, all the others end too.
template <class Ready> __device__ void spin(Control* control, Ready ready) {
    for (u32 turn = 1; !ready(); turn++) {
        if (turn == 1 << 26) atomicAdd(&control->timeouts, 1);
        if (turn % 1024 == 0 && __hip_atomic_load(&control->timeouts, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) return;
    }
}

__device__ u32 block_ticket(Control* control) {
    __shared__ u32 ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(&control->tickets, 1);
    __syncthreads();
    return ticket;
}

struct Controls : Buffer<Control> {
    Controls() : Buffer(1, [](u32) { return Control{}; }) {}
    ~Controls() {
        download();
        CHECK_EQ(host->timeouts, 0);
    }
};

constexpr u32 chain_blocks = 96, chain_threads = 128;

// Each block reads the row of the block before it with plain loads, and publishes a row of its own.
template <bool fences> __global__ void chain(Control* control, u32* flags, u32* rows, u32* early) {
    u32 block = block_ticket(control), t = threadIdx.x, value = mix(t);
    if (block > 0) {
        u32* source = rows + (block - 1) * chain_threads + (t + 33) % chain_threads;
        // Brings the old value into the nearest cache, where a missing acquire would find it again.
        early[global_id()] = __hip_atomic_load(source, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT);
        u32* flag = flags + block - 1;
        if (fences) {
            spin(control, [&] { return *(volatile u32*)flag != 0; });
            __threadfence();
        } else {
            if (t == 0) spin(control, [&] { return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); });
            __syncthreads();
        }
        value = *source * 3 + block;
    }
    rows[block * chain_threads + t] = value;
    if (fences) __threadfence();
    __syncthreads();
    if (t != 0) return;
    if (fences) atomicExch(flags + block, 1);
    else __hip_atomic_store(flags + block, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

SLOW static void check_chain(void (*kernel)(Control*, u32*, u32*, u32*)) {
    Controls control;
    Buffer<u32> flags(chain_blocks, zero), rows(chain_blocks * chain_threads), early(rows.size);
    kernel<<<chain_blocks, chain_threads>>>(control.dev, flags.dev, rows.dev, early.dev);
    u32* wanted = zeroed<u32>(rows.size);
    rows.expect("rows", [&](u32 i) {
        u32 block = i / chain_threads, t = i % chain_threads;
        return wanted[i] = block ? wanted[(block - 1) * chain_threads + (t + 33) % chain_threads] * 3 + block : mix(t);
    });
}

CASE(messages_between_blocks_by_release_acquire) { check_chain(chain<false>); }
CASE(messages_between_blocks_by_threadfence) { check_chain(chain<true>); }

// A block's status is one 64-bit word, which must never be seen half written.
enum Status : u64 { Pending = 0, Aggregate = 1, Inclusive = 2 };

__global__ void scan(Control* control, u64* status, u32* data) {
    __shared__ u32 sums[128], before;
    u32 block = block_ticket(control), t = threadIdx.x, i = block * 128 + t;
    auto publish = [&](u64 kind, u32 sum) {
        __hip_atomic_store(status + block, kind << 32 | sum, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    };
    sums[t] = data[i];
    for (u32 step = 1; step < 128; step *= 2) {
        __syncthreads();
        u32 left = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += left;
    }
    if (t == 127) {
        publish(Aggregate, sums[t]);
        u32 prefix = 0;
        for (u32 back = block; back-- > 0;) {
            u64 word;
            spin(control, [&] {
                word = __hip_atomic_load(status + back, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
                return word >> 32 != Pending;
            });
            prefix += u32(word);
            if (word >> 32 == Inclusive) break;
        }
        publish(Inclusive, prefix + sums[t]);
        before = prefix;
    }
    __syncthreads();
    data[i] = before + sums[t];
}

CASE(single_pass_scan_with_look_back) {
    constexpr u32 blocks = 700;
    Controls control;
    Buffer<u64> status(blocks, zero);
    Buffer<u32> data(blocks * 128, mix);
    scan<<<blocks, 128>>>(control.dev, status.dev, data.dev);
    u32 sum = 0;
    data.expect("data", [&](u32 i) { return sum += mix(i); });
}

__global__ void last_block_sums(Control* control, u64* parts, u64* total) {
    __shared__ bool last;
    parts[global_id()] = mix64(global_id());
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) last = atomicInc(&control->tickets, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (!last) return;
    __threadfence();
    u64 sum = 0;
    for (u32 block = 0; block < gridDim.x; block++) sum += parts[block * blockDim.x + threadIdx.x];
    total[threadIdx.x] = sum;
}

CASE(last_block_sees_all_others) {
    Controls control;
    Buffer<u64> parts(500 * 96), total(96);
    last_block_sums<<<500, 96>>>(control.dev, parts.dev, total.dev);
    total.expect("total", [](u32 t) {
        u64 sum = 0;
        for (u32 block = 0; block < 500; block++) sum += mix64(block * 96 + t);
        return sum;
    });
}

// One lane of each wave takes the lock; more would wait for each other in lockstep.
__global__ void locked(Control* control, u32* lock, u32* counters) {
    if (threadIdx.x % warpSize != 0) return;
    for (u32 round = 0; round < 4; round++) {
        spin(control, [&] { return atomicCAS(lock, 0, 1) == 0; });
        __threadfence();
        counters[0] += 1;
        counters[64] += counters[0];
        __threadfence();
        atomicExch(lock, 0);
    }
}

CASE(spin_lock) {
    Controls control;
    Buffer<u32> lock(1, zero), counters(65, zero);
    locked<<<40, 128>>>(control.dev, lock.dev, counters.dev);
    u32 entries = 40 * 128 / wave_size() * 4;
    counters.expect("counters", [&](u32 i) { return i == 0 ? entries : i == 64 ? entries * (entries + 1) / 2 : 0; });
}

constexpr u32 relay_waves = 4, relay_laps = 3;

// A baton goes round the waves of a block, from the last to the first, with no barrier.
template <bool in_lds> __global__ void relay(Control* control, u32* memory, u32* out) {
    __shared__ u32 lds[65];
    u32* baton = in_lds ? lds : memory + 65 * blockIdx.x;
    u32 *turn = baton + 64, lane = threadIdx.x % warpSize, wave = threadIdx.x / warpSize;
    if (threadIdx.x < 65) baton[threadIdx.x] = 0;
    __syncthreads();
    for (u32 mine = relay_waves - 1 - wave; mine < relay_waves * relay_laps; mine += relay_waves) {
        spin(control, [&] { return __hip_atomic_load(turn, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) == mine; });
        out[global_id()] = baton[lane] = baton[lane] * 7 + mine + lane;
        __threadfence_block();
        if (lane == 0) __hip_atomic_store(turn, mine + 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
        // Keeps the other lanes from going on to the next wait before lane 0 has stored.
        __builtin_amdgcn_wave_barrier();
    }
}

SLOW static void check_relay(void (*kernel)(Control*, u32*, u32*)) {
    u32 wave = wave_size();
    Controls control;
    Buffer<u32> memory(3 * 65), out(3 * relay_waves * wave);
    kernel<<<3, relay_waves * wave>>>(control.dev, memory.dev, out.dev);
    out.expect("out", [&](u32 i) {
        u32 value = 0;
        for (u32 turn = 0; turn < relay_waves * relay_laps - i / wave % relay_waves; turn++)
            value = value * 7 + turn + i % wave;
        return value;
    });
}

CASE(messages_between_waves_in_lds) { check_relay(relay<true>); }
CASE(messages_between_waves_in_global_memory) { check_relay(relay<false>); }

// The first wave waits for the last, while the waves between them wait at a barrier.
__global__ void poll_before_barrier(Control* control, u32* out) {
    __shared__ u32 message, answer;
    if (threadIdx.x == 0) message = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        spin(control, [&] { return atomicAdd(&message, 0) != 0; });
        answer = atomicAdd(&message, 0) + 1;
    }
    if (threadIdx.x == blockDim.x - 1) atomicExch(&message, 41 + blockIdx.x);
    __syncthreads();
    out[global_id()] = answer;
}

CASE(polling_does_not_release_a_barrier) {
    Controls control;
    Buffer<u32> out(2 * 256);
    poll_before_barrier<<<2, 256>>>(control.dev, out.dev);
    out.expect("out", [](u32 i) { return 42 + i / 256; });
}

// Even blocks write a word whose halves are equal, and odd ones read it.
__global__ void tear(u64* word, u32* torn) {
    for (u32 round = 0; round < 2000; round++) {
        if (blockIdx.x % 2 == 0) {
            u64 value = mix(round + global_id()) * 0x100000001ull;
            __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        } else {
            u64 value = __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
            if (u32(value) != value >> 32) atomicAdd(torn, 1);
        }
    }
}

CASE(aligned_64_bit_accesses_do_not_tear) {
    Buffer<u64> word(1);
    Buffer<u32> torn(1, zero);
    tear<<<32, 8>>>(word.dev, torn.dev);
    torn.expect("torn", zero);
}
