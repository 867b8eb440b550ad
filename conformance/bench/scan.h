// An exclusive prefix sum: blocks scan their parts by shuffles, and then add the scan of their totals.
#pragma once

#include <memory>

#include "bench.h"

constexpr int scan_block = 256, scan_items = 4, scan_span = scan_block * scan_items;

__device__ inline unsigned warp_scan(unsigned value) {
    for (int delta = 1; delta < warpSize; delta *= 2) {
        unsigned lower = __shfl_up(value, delta);
        if (threadIdx.x % warpSize >= delta) value += lower;
    }
    return value;
}

// The sum of the lower threads' values. Every thread of the block calls it.
__device__ inline unsigned block_scan(unsigned value, unsigned& total) {
    __shared__ unsigned warp_totals[32];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize, warps = scan_block / warpSize;
    unsigned sum = warp_scan(value);
    if (lane == warpSize - 1) warp_totals[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        unsigned scanned = warp_scan(lane < warps ? warp_totals[lane] : 0);
        if (lane < warps) warp_totals[lane] = scanned;
    }
    __syncthreads();
    total = warp_totals[warps - 1];
    sum += warp > 0 ? warp_totals[warp - 1] : 0;
    __syncthreads();
    return sum - value;
}

__global__ void scan_parts(unsigned* out, const unsigned* in, unsigned* totals, int n) {
    const int first = global_thread() * scan_items;
    unsigned values[scan_items], own = 0, total;
    for (int i = 0; i < scan_items; ++i) own += values[i] = first + i < n ? in[first + i] : 0;
    unsigned sum = block_scan(own, total);
    for (int i = 0; i < scan_items; sum += values[i++])
        if (first + i < n) out[first + i] = sum;
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void add_totals(unsigned* out, const unsigned* totals, int n) {
    int i = global_thread();
    if (i < n) out[i] += totals[i / scan_span];
}

struct Scan {
    int n, blocks;
    DeviceArray<unsigned> totals;
    std::unique_ptr<Scan> upper;

    explicit Scan(int count)
        : n(count), blocks((count + scan_span - 1) / scan_span), totals(blocks),
          upper(blocks > 1 ? new Scan(blocks) : nullptr) {}

    void operator()(unsigned* out, const unsigned* in) const {
        scan_parts<<<blocks, scan_block>>>(out, in, totals.data, n);
        if (!upper) return;
        (*upper)(totals.data, totals.data);
        add_totals<<<blocks * scan_items, scan_block>>>(out, totals.data, n);
    }
};
