// One small kernel with much that a GPU may lack: f64, f16, narrow stores, 64-bit atomics and operations between lanes.
// also-without: all
#include "../check.h"

struct Row {
    double series;
    float fused;
    _Float16 half;
    u8 byte, votes;
};

BOTH Row row_of(u32 i, u32 neighbour) {
    double x = double(mix(i)) * 0x1p-32 - 0.5, sum = 1;
#pragma unroll
    for (int k = 14; k > 0; k--) sum = fma(sum, x, 1.0 / k);
    float single = float(sum);
    return {sum, fmaf(single, single, -1), _Float16(single) * _Float16(3), u8(neighbour), 0};
}

__global__ void mixed(Row* rows, u64* total) {
    u32 i = global_id();
    Row row = row_of(i, __shfl_xor(mix(i), 1));
    rows[i].series = row.series;
    rows[i].fused = row.fused;
    rows[i].half = row.half;
    u32 votes = __popcll(__ballot(i % 4 == 0)) * 32 / warpSize;
    // Neighbours write the bytes of each other's word.
    rows[i ^ 1].votes = votes;
    rows[i ^ 2].byte = row.byte;
    atomicAdd(total + i % 2, mix64(i));
}

CASE(all_at_once) {
    constexpr u32 count = 256;
    Buffer<Row> rows(count, [](u32) { return Row{}; });
    Buffer<u64> total(2, [](u32) { return 0; });
    mixed<<<2, count / 2>>>(rows.dev, total.dev);
    rows.download(), total.download();
    u64 sums[2] = {};
    for (u32 i = 0; i < count; i++) {
        Row wanted = row_of(i, mix(i ^ 1));
        CHECK_EQ(rows[i].series, wanted.series);
        CHECK_EQ(rows[i].fused, wanted.fused);
        CHECK_EQ(as<u16>(rows[i].half), as<u16>(wanted.half));
        CHECK_EQ(rows[i ^ 2].byte, wanted.byte);
        CHECK_EQ(rows[i].votes, 8);
        sums[i % 2] += mix64(i);
    }
    CHECK_EQ(total[0], sums[0]);
    CHECK_EQ(total[1], sums[1]);
}
