// The clocks of a running kernel.
// slow: past_32_bits

#include "../check.h"

// Gives the first and the last reading, once the clock has gone on by `ticks` or has gone back.
template <bool WALL> __global__ void watch(u64* readings, u64 ticks) {
    auto read = [] { return (u64)(WALL ? wall_clock64() : clock64()); };
    u64 first = read(), last = first;
    while (last >= first && last - first < ticks) last = read();
    readings[0] = first;
    readings[1] = last;
}

template <bool WALL> static void check_carry() {
    constexpr u64 TICKS = 400'000'000;
    Buffer<u64> readings(2);
    watch<WALL><<<1, 1>>>(readings.dev, 0);
    readings.download();
    // If the clock counts nanoseconds, its low word overflows halfway through the next launch.
    sleep_ms(u32(-readings[1] - TICKS / 2) / 1'000'000);
    watch<WALL><<<1, 1>>>(readings.dev, TICKS);
    readings.download();
    CHECK(readings[1] >= readings[0] + TICKS);
}

CASE(wall_clock_counts_past_32_bits) { check_carry<true>(); }

CASE(cycles_count_past_32_bits) { check_carry<false>(); }
