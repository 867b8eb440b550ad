// Divergent control flow. Each function folds the path that it took into its result.
// variants: -O2 | -O3
// slow: @O2 :ninety_nested
#include "../check.h"

// A side effect that keeps a branch from becoming a select.
BOTH u32 visit(u32 path, u32 place) { return opaque(path * 33 + place); }

SAME_ON_HOST(nested_branches, u32) {
    u32 path = 0;
    if (a & 1) {
        path = visit(path, 1);
        if (b & 2) path = visit(path, 2);
        else if (c & 4) path = visit(path, 3);
    } else {
        if (b < c && visit(a, b) % 3 == 0) path = visit(path, 4);
        else if (a > c || visit(b, c) & 8) path = visit(path, 5);
        path = visit(path, 6);
    }
    PUT(path);
}

// Deeper than some drivers nest. With work at the end of each level, the levels cannot share one end.
template <u32 depth, bool work_after> BOTH __attribute__((always_inline)) u32 nest(u32 path, u32 levels) {
    if constexpr (depth > 0) {
        if (opaque(levels) >= 90 - depth) {
            path = nest<depth - 1, work_after>(visit(path, depth), levels);
            if (work_after) path = visit(path, 1);
        }
    }
    return path;
}

SAME_ON_HOST(ninety_nested_branches, u32) { PUT(nest<90, true>(b, a % 100)); }
SAME_ON_HOST(ninety_early_exits, u32) { PUT(nest<90, false>(b, a % 100)); }

// Whole waves leave at one of a hundred places in a row. An optimiser may nest what follows each.
enum class Leave { kernel, turn, loop };

template <Leave leave> BOTH void many_exits(u32 level, u32 turns, u32 path, u32* out) {
#pragma nounroll
    for (u32 turn = 0; turn < (leave == Leave::kernel ? 1 : turns); turn++) {
#pragma unroll
        for (u32 place = 0; place < 100; place++) {
            path = visit(path, place);
            if (level + turn != place) continue;
            if constexpr (leave == Leave::turn) goto next;
            if constexpr (leave == Leave::loop) goto done;
            *out = opaque(path + place);
            return;
        }
        path = visit(path, turn);
    next:;
    }
done:
    *out = opaque(~path);
}

template <Leave leave> __global__ void leave_by_blocks(u32* out, u32 turns) {
    many_exits<leave>(blockIdx.x, turns, threadIdx.x, out + global_id());
}

template <Leave leave> void check_exits() {
    Buffer<u32> out(104 * 32);
    leave_by_blocks<leave><<<104, 32>>>(out.dev, 3);
    out.expect("out", [](u32 i) {
        u32 result;
        many_exits<leave>(i / 32, 3, i % 32, &result);
        return result;
    });
}

CASE(a_hundred_returns) { check_exits<Leave::kernel>(); }
CASE(a_hundred_continues) { check_exits<Leave::turn>(); }
CASE(a_hundred_breaks) { check_exits<Leave::loop>(); }

// A kernel that can trap has a way out of each loop that waits.
__global__ void many_waits(const u32* flags, u32* out, bool traps) {
    if (traps) __builtin_trap();
    u32 sum = 0;
#pragma unroll
    for (u32 i = 0; i < 100; i++) {
        u32 seen;
        do seen = __hip_atomic_load(flags + i, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        while (seen == 0);
        sum += seen;
    }
    if (threadIdx.x & 1) out[threadIdx.x] = sum;
}

CASE(a_hundred_waits) {
    Buffer<u32> flags(100, [](u32 i) { return i + 1; }), out(32);
    many_waits<<<1, 32>>>(flags.dev, out.dev, false);
    out.expect("out", [](u32 i) { return i & 1 ? 5050 : poison<u32>(); });
}

SAME_ON_HOST(loop_break_continue, u32) {
    u32 path = 0, i = 0;
    bool odd = false;
    for (; i < a % 50; i++) {
        u32 bits = mix(b + i);
        if (bits % 3 == 0) continue;
        odd ^= bits >> 9 & 1;
        if (bits % 37 == 1) break;
        path = visit(path, i);
    }
    // The counter is uniform inside the loop, but each lane leaves with its own value.
    PUT(i);
    PUT(odd);
    PUT(path);
}

BOTH u32 search(u32 a, u32 b, u32 c) {
    u32 path = 1;
    for (u32 i = 0; i < a % 7; i++) {
        for (u32 j = 0; j < b % 6; j++) {
            u32 k = 0;
            do {
                path = visit(path, i + j + k);
                u32 bits = mix(path + c) % 64;
                if (bits == 0) return path ^ i;
                if (bits < 3) goto next_row;
                if (bits == 3) goto done;
                if (bits < 12) break;
            } while (++k < c % 5);
            path = visit(path, k);
        }
        path = visit(path, 100);
    next_row:;
    }
    path = visit(path, 200);
done:
    return path + 7;
}

SAME_ON_HOST(exits_from_nested_loops, u32) { PUT(search(a, b, c)); }

SAME_ON_HOST(switch_in_a_loop, u32) {
    u32 path = c;
    for (u32 i = 0; i < 8; i++) {
        switch (mix(a + i * b) % 13) {
            case 0: path = visit(path, 1); break;
            case 1: path = visit(path, 2) ^ b; [[fallthrough]];
            case 2: path = visit(path >> 1, 3); break;
            case 3:
            case 7: continue;
            case 4: i++; break;
            case 9:
                if (path & 1) break;
                path = visit(~path, 4);
                [[fallthrough]];
            default: path = visit(path, a) * 5;
        }
        path = visit(path, i);
    }
    PUT(path);
}

// Each of 160 labels can be jumped to, and falls into the next. Some leave the switch, the turn or the loop.
#define LABEL(n)                        \
    case n:                             \
        path = visit(path, n);          \
        if ((n) % 16 == 5) break;       \
        if (state == (n) * 3) continue; \
        if (state == (n) * 3 + 1 && (n) % 8 == 0) return ~path;
#define LABELS_4(n) LABEL(n) LABEL(n + 1) LABEL(n + 2) LABEL(n + 3)
#define LABELS_20(n) LABELS_4(n) LABELS_4(n + 4) LABELS_4(n + 8) LABELS_4(n + 12) LABELS_4(n + 16)
#define LABELS_80(n) LABELS_20(n) LABELS_20(n + 20) LABELS_20(n + 40) LABELS_20(n + 60)

BOTH u32 fall_through(u32 seed, u32 path) {
#pragma nounroll
    for (u32 turn = 0; turn < 6; turn++) {
        u32 label = mix(seed + 1000 * turn) % 170, state = 3 * label + mix(~seed + turn) % 24;
        switch (label) { LABELS_80(0) LABELS_80(80) }
        path = visit(path, turn);
    }
    return path;
}

__global__ void long_switch(u32* out) { out[global_id()] = fall_through(blockIdx.x, threadIdx.x); }

CASE(long_switch_that_falls_through) {
    Buffer<u32> out(200 * 40);
    long_switch<<<200, 40>>>(out.dev);
    out.expect("out", [](u32 i) { return fall_through(i / 40, i % 40); });
}

// A loop with three entries.
BOTH u32 tangle(u32 a, u32 b) {
    u32 path = b, fuel = 5 + b % 20;
    if (a % 3 == 0) goto second;
    if (a % 3 == 1) goto third;
first:
    path = visit(path, 1);
    if (--fuel == 0) return path;
    if (path & 16) goto third;
second:
    path = visit(path ^ a, 2);
    if (--fuel == 0) return ~path;
    if (path & 32) goto first;
third:
    path = visit(path >> 1, 3);
    if (--fuel == 0) return path + 1;
    if (path & 4) goto second;
    goto first;
}

SAME_ON_HOST(irreducible_loop, u32) { PUT(tangle(a, b)); }

// Two entries and wave-uniform conditions, which become scalar branches.
__global__ void uniform_tangle(const u32* __restrict__ in, u32* __restrict__ out) {
    u32 state = in[blockIdx.x], path = threadIdx.x, fuel = 5 + state % 20;
    if (state & 64) goto second;
first:
    path = visit(path, 1);
    state = mix(state);
    if (state & 1) {
        if (path & 2) path = visit(path, 3);
        if (--fuel == 0) goto done;
    }
second:
    path = visit(path, 2);
    if (fuel-- > 1) goto first;
done:
    out[global_id()] = path;
}

CASE(uniform_irreducible_loop) {
    Buffer<u32> in(32, mix), out(32 * 40);
    uniform_tangle<<<32, 40>>>(in.dev, out.dev);
    out.expect("out", [&](u32 i) {
        u32 state = in[i / 40], path = i % 40, fuel = 5 + state % 20;
        for (bool enter = !(state & 64);; enter = true) {
            if (enter) {
                path = visit(path, 1);
                state = mix(state);
                if (state & 1) {
                    if (path & 2) path = visit(path, 3);
                    if (--fuel == 0) return path;
                }
            }
            path = visit(path, 2);
            if (fuel-- <= 1) return path;
        }
    });
}

// The compiler makes the loops above reducible. This one stays irreducible in the machine code.
__global__ void assembled_tangle(u32* out) {
    u32 state = mix(blockIdx.x), fuel = 3 + blockIdx.x, path = mix(threadIdx.x);
    if (threadIdx.x % 5 != 0) {
        asm volatile(R"(
            s_bitcmp1_b32 %[state], 0
            s_cbranch_scc1 .Lsecond%=
        .Lfirst%=:
            v_alignbit_b32 %[path], %[path], %[path], 3
            s_sub_u32 %[fuel], %[fuel], 1
            s_cbranch_scc1 .Ldone%=
        .Lsecond%=:
            v_xor_b32 %[path], %[state], %[path]
            s_mul_i32 %[state], %[state], 0x2545f491
            s_sub_u32 %[fuel], %[fuel], 1
            s_cbranch_scc1 .Ldone%=
            s_bitcmp1_b32 %[state], 20
            s_cbranch_scc1 .Lsecond%=
            s_branch .Lfirst%=
        .Ldone%=:)"
                     : [state] "+s"(state), [fuel] "+s"(fuel), [path] "+v"(path)
                     :
                     : "scc");
    }
    out[global_id()] = path;
}

CASE(irreducible_machine_code) {
    Buffer<u32> out(16 * 40);
    assembled_tangle<<<16, 40>>>(out.dev);
    out.expect("out", [](u32 i) {
        u32 state = mix(i / 40), fuel = 3 + i / 40, path = mix(i % 40);
        if (i % 40 % 5 == 0) return path;
        for (bool second = state & 1;; second = state >> 20 & 1) {
            if (!second) {
                path = path >> 3 | path << 29;
                if (fuel-- == 0) return path;
            }
            path ^= state;
            state *= 0x2545f491;
            if (fuel-- == 0) return path;
        }
    });
}

// Lanes that are switched off hold null pointers and must not touch memory.
__global__ void guarded(u32* const* pointers, u32* out) {
    u32* pointer = pointers[global_id()];
    if (!pointer) return;
    out[global_id()] = *pointer;
    if (*pointer & 1) return;
    *pointer += 1;
}

CASE(inactive_lanes_touch_nothing) {
    // Whole waves are off, whole waves are on, and the rest are mixed.
    auto active = [](u32 i) { return i >= 64 && (i < 128 || mix(~i) % 4 == 0); };
    Buffer<u32> data(512, mix), out(512);
    Buffer<u32*> pointers(512, [&](u32 i) { return active(i) ? data.dev + i : nullptr; });
    guarded<<<2, 256>>>(pointers.dev, out.dev);
    out.expect("out", [&](u32 i) { return active(i) ? mix(i) : poison<u32>(); });
    data.expect("data", [&](u32 i) { return mix(i) | active(i); });
}

BOTH u32 churn(u32 x, u32 turns) {
#pragma nounroll
    for (u32 i = 0; i < turns; i++) x = (x ^ x >> 7) * 5 + i;
    return x;
}

__global__ void long_loop(u32* out, u32 turns) { out[threadIdx.x] = churn(threadIdx.x, turns + threadIdx.x * 999); }

CASE(loop_past_65535_turns) {
    Buffer<u32> out(32);
    long_loop<<<1, 32>>>(out.dev, 150000);
    out.expect("out", [](u32 i) { return churn(i, 150000 + i * 999); });
}
