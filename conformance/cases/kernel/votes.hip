// Branches on a vote that the source asks for. They look like the compiler's own, but lanes that did not vote must follow.
#include "../check.h"

constexpr u32 threads = 256, results = 6;

// Some waves have no lane that votes.
BOTH u32 turns_of(u32 thread) { return thread / 64 == 1 ? 0 : mix(thread) % 7 * (mix(thread + 999) % 5 == 0); }

__global__ __launch_bounds__(threads) void follow(const u32* turns, const u32* table, u32* out) {
    u32 id = threadIdx.x, own = turns[id];
    out += results * id;
    u32 value = id;
    if (__any(own > 3)) value = table[id];

    u32 left = own, count = 0, sum = 0;
    do {
        if (left) sum += table[id + left--];
        count++;
    } while (__any(left));

    u32 inner = 0, last = 0;
    if (id % 3) {
        for (u32 turn = 0; turn < own; turn++) {
            last = table[turn];
            if (__any(last % 4 == id % 4)) inner += table[id + turn];
        }
    }

    u32 all = 1;
    if (id % 2) all = __all(own < 6) ? table[id] : table[id + 1];
    out[0] = value, out[1] = count, out[2] = sum, out[3] = inner, out[4] = last, out[5] = all;
}

CASE(lanes_that_did_not_vote_follow) {
    Buffer<u32> turns(threads, turns_of), table(threads + 8, [](u32 i) { return mix(i); }), out(threads * results);
    follow<<<1, threads>>>(turns.dev, table.dev, out.dev);
    u32 wave = wave_size();
    out.expect("out", [&](u32 i) -> u32 {
        u32 id = i / results, own = turns_of(id), total = 0;
        auto any = [&](auto test) {
            for (u32 other = id - id % wave; other < id - id % wave + wave; other++)
                if (test(other)) return true;
            return false;
        };
        switch (i % results) {
        case 0: return any([](u32 t) { return turns_of(t) > 3; }) ? mix(id) : id;
        case 1:
            do total++;
            while (any([&](u32 t) { return turns_of(t) > total; }));
            return total;
        case 2:
            for (u32 turn = 1; turn <= own; turn++) total += mix(id + turn);
            return total;
        case 3:
            for (u32 turn = 0; turn < own && id % 3; turn++)
                if (any([&](u32 t) { return t % 3 && turn < turns_of(t) && mix(turn) % 4 == t % 4; })) total += mix(id + turn);
            return total;
        case 4: return id % 3 && own ? mix(own - 1) : 0;
        default: return id % 2 ? mix(id + any([](u32 t) { return t % 2 && turns_of(t) >= 6; })) : 1;
        }
    });
}
