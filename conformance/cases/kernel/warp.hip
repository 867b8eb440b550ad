// Operations across the lanes of a wave, for any warpSize.
#include "../check.h"

constexpr u32 threads = 192, blocks = 2;

// The lanes of one wave, as the host sees them from thread `i`. Thread j holds the value mix(j).
struct Wave {
    u32 size, lane, first, present;

    Wave(u32 i, u32 block_size) {
        static u32 queried = wave_size();
        size = queried;
        lane = i % block_size % size;
        first = i - lane;
        present = block_size - first % block_size < size ? block_size - first % block_size : size;
    }
    u32 value(u32 of) const { return mix(first + of); }
    template <class F> SLOW u64 ballot(F holds) const {
        u64 mask = 0;
        for (u32 k = 0; k < present; k++) mask |= u64(bool(holds(value(k)))) << k;
        return mask;
    }
};

// Runs a kernel that writes `results` values a thread, and compares them with what `wanted` fills in.
SLOW static void check_wave(void (*kernel)(u64*), u32 block_size, u32 results, void (*wanted)(Wave, u64*)) {
    Buffer<u64> out(blocks * block_size * results, zero);
    kernel<<<blocks, block_size>>>(out.dev);
    out.download();
    for (u32 i = 0; i < blocks * block_size; i++) {
        u64 values[16] = {};
        wanted(Wave(i, block_size), values);
        for (u32 k = 0; k < results; k++)
            if (out[i * results + k] != values[k])
                fail("thread %u, result %u: got 0x%llx, wanted 0x%llx", i, k, out[i * results + k], values[k]);
    }
}

__global__ void shuffles(u64* out) {
    u32 x = mix(global_id());
    out += 12 * global_id();
    out[0] = __shfl(x, 5);
    out[1] = __shfl(x, warpSize - 1);
    out[2] = __shfl(x, x % warpSize);
    out[3] = __shfl(x, 11, 8);
    out[4] = __shfl_up(x, 3);
    out[5] = __shfl_up(x, 2, 16);
    out[6] = __shfl_down(x, 9);
    out[7] = __shfl_down(x, 1, 4);
    out[8] = __shfl_xor(x, 21);
    out[9] = __shfl_down(x, x % 7);
    out[10] = __shfl_xor(x * 0x123456789ull, 1);
    out[11] = as<u64>(__shfl_up(double(x), 17));
}

CASE(every_shuffle) {
    check_wave(shuffles, threads, 12, [](Wave w, u64* out) {
        u32 lane = w.lane, x = w.value(lane);
        auto up = [&](u32 by, u32 width) { return w.value(lane % width >= by ? lane - by : lane); };
        auto down = [&](u32 by, u32 width) { return w.value(lane % width + by < width ? lane + by : lane); };
        u64 wanted[] = {w.value(5), w.value(w.size - 1), w.value(x % w.size), w.value(lane / 8 * 8 + 3),
                        up(3, w.size), up(2, 16), down(9, w.size), down(1, 4), w.value(lane ^ 21), down(x % 7, w.size),
                        w.value(lane ^ 1) * 0x123456789ull, as<u64>(double(up(17, w.size)))};
        memcpy(out, wanted, sizeof wanted);
    });
}

__global__ void reductions(u64* out) {
    u32 x = mix(global_id()), sum = x, highest = x, prefix = x, lane = __lane_id();
    for (u32 step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down(sum, step);
    for (u32 step = 1; step < warpSize; step *= 2) {
        highest = max(highest, __shfl_xor(highest, step));
        u32 left = __shfl_up(prefix, step);
        if (lane >= step) prefix += left;
    }
    out += 3 * global_id();
    out[0] = __shfl(sum, 0);
    out[1] = highest;
    out[2] = prefix;
}

CASE(reduce_and_scan) {
    check_wave(reductions, threads, 3, [](Wave w, u64* out) {
        for (u32 k = 0; k < w.size; k++) {
            out[0] = u32(out[0] + w.value(k));
            if (w.value(k) > out[1]) out[1] = w.value(k);
            if (k == w.lane) out[2] = out[0];
        }
    });
}

__global__ void votes(u64* out) {
    u32 x = mix(global_id());
    u64 odd = __ballot(x & 1), high = __ballot(x >> 31);
    out += 8 * global_id();
    out[0] = odd;
    out[1] = __ballot(1);
    out[2] = __any(x % 41 == 0) != 0;
    out[3] = __all(x % 41 != 1) != 0;
    out[4] = __popcll(odd & __lanemask_lt());
    out[5] = __ffsll(odd & ~high);
    // A mask that has been through integer arithmetic selects lanes again.
    out[6] = (odd * 3 + high) >> __lane_id() & 1 ? x : 0;
    out[7] = __lane_id();
}

static void wanted_votes(Wave w, u64* out) {
    u64 odd = w.ballot([](u32 x) { return x & 1; }), high = w.ballot([](u32 x) { return x >> 31; });
    out[0] = odd;
    out[1] = w.ballot([](u32) { return true; });
    out[2] = w.ballot([](u32 x) { return x % 41 == 0; }) != 0;
    out[3] = w.ballot([](u32 x) { return x % 41 == 1; }) == 0;
    out[4] = __builtin_popcountll(odd & ((1ull << w.lane) - 1));
    out[5] = __builtin_ffsll(odd & ~high);
    out[6] = (odd * 3 + high) >> w.lane & 1 ? w.value(w.lane) : 0;
    out[7] = w.lane;
}

CASE(ballots_and_votes) { check_wave(votes, threads, 8, wanted_votes); }

CASE(votes_in_a_partial_wave) {
    for (u32 block_size : {1, 77}) check_wave(votes, block_size, 8, wanted_votes);
}

__global__ void divergent(u64* out) {
    u32 x = mix(global_id());
    out += 6 * global_id();
    if (x % 3 == 0) {
        u64 here = __ballot(1);
        out[0] = here;
        out[1] = __shfl(x, 63 - __clzll(here));
        if (x & 8) out[2] = __ballot(x & 16);
    } else {
        out[3] = u32(__builtin_amdgcn_readfirstlane(x));
        out[4] = __all(opaque(x) % 3 != 0) != 0;
    }
    // All lanes have met again.
    out[5] = __ballot(x & 2);
}

CASE(under_divergence) {
    check_wave(divergent, threads, 6, [](Wave w, u64* out) {
        u32 x = w.value(w.lane);
        u64 taken = w.ballot([](u32 x) { return x % 3 == 0; });
        if (x % 3 == 0) {
            out[0] = taken;
            out[1] = w.value(63 - __builtin_clzll(taken));
            if (x & 8) out[2] = taken & w.ballot([](u32 x) { return (x & 24) == 24; });
        } else {
            out[3] = w.value(__builtin_ctzll(~taken));
            out[4] = 1;
        }
        out[5] = w.ballot([](u32 x) { return x & 2; });
    });
}

__global__ void leaving(u64* out) {
    u32 x = mix(global_id());
    if (x % 5 == 0) return;
    u64 history = 0;
#pragma nounroll
    for (u32 turn = 0; turn < x % 11; turn++) history = history * 31 + __ballot(x >> turn & 1);
    out[2 * global_id()] = history;
    out[2 * global_id() + 1] = __ballot(1);
}

CASE(lanes_leave_a_loop_one_by_one) {
    check_wave(leaving, threads, 2, [](Wave w, u64* out) {
        if (w.value(w.lane) % 5 == 0) return;
        for (u32 turn = 0; turn < w.value(w.lane) % 11; turn++)
            out[0] = out[0] * 31 + w.ballot([&](u32 x) { return x % 5 != 0 && turn < x % 11 && x >> turn & 1; });
        out[1] = w.ballot([](u32 x) { return x % 5 != 0; });
    });
}

// Finds the lanes that hold the same key, one key a turn.
__global__ void peers(u64* out) {
    u32 key = mix(global_id()) % 6;
    u64 mine = 0, turns = 0;
    for (u64 left = __ballot(1); left != 0; turns++) {
        u32 chosen = __builtin_amdgcn_readlane(key, __ffsll(left) - 1);
        u64 same = __ballot(key == chosen);
        if (key == chosen) mine = same;
        left &= ~same;
    }
    out[2 * global_id()] = mine;
    out[2 * global_id() + 1] = turns;
}

CASE(loop_over_a_mask) {
    check_wave(peers, 100, 2, [](Wave w, u64* out) {
        for (u32 key = 0; key < 6; key++) {
            u64 same = w.ballot([&](u32 x) { return x % 6 == key; });
            if (same >> w.lane & 1) out[0] = same;
            out[1] += same != 0;
        }
    });
}

// Lanes that skip a branch keep the register's old value, and a later shuffle reads it.
__global__ void kept(u64* out) {
    u32 x = mix(global_id());
    if (x & 4) x = opaque(x * 5);
    out[global_id()] = __shfl_xor(x, 9);
}

CASE(shuffle_reads_lanes_that_were_inactive) {
    check_wave(kept, threads, 1, [](Wave w, u64* out) {
        u32 x = w.value(w.lane ^ 9);
        out[0] = x & 4 ? x * 5 : x;
    });
}
