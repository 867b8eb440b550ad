// A least-digit-first radix sort of 32-bit keys, four bits a pass: count, scan, then sort each block and scatter.
#include "scan.h"

constexpr int bits = 4, digits = 1 << bits;

__global__ void count_digits(unsigned* counts, const unsigned* keys, int shift) {
    __shared__ unsigned own[digits];
    if (threadIdx.x < digits) own[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&own[keys[global_thread()] >> shift & (digits - 1)], 1);
    __syncthreads();
    if (threadIdx.x < digits) counts[threadIdx.x * gridDim.x + blockIdx.x] = own[threadIdx.x];
}

__global__ void scatter(unsigned* out, const unsigned* keys, const unsigned* offsets, int shift) {
    __shared__ unsigned sorted[scan_block], starts[digits];
    unsigned key = keys[global_thread()];
    for (int bit = shift; bit < shift + bits; ++bit) {
        unsigned ones, one = key >> bit & 1, ones_below = block_scan(one, ones);
        sorted[one ? scan_block - ones + ones_below : threadIdx.x - ones_below] = key;
        __syncthreads();
        key = sorted[threadIdx.x];
    }
    unsigned digit = key >> shift & (digits - 1);
    if (threadIdx.x == 0 || digit != (sorted[threadIdx.x - 1] >> shift & (digits - 1))) starts[digit] = threadIdx.x;
    __syncthreads();
    out[offsets[digit * gridDim.x + blockIdx.x] + threadIdx.x - starts[digit]] = key;
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 13 : 1 << 24, blocks = n / scan_block;
    std::vector<unsigned> host = random_numbers<unsigned>(n, 1);
    DeviceArray<unsigned> keys(host), even(n), odd(n), counts(digits * blocks);
    Scan scan(counts.size);

    double seconds = bench.time([&] {
        const unsigned* from = keys.data;
        for (int shift = 0; shift < 32; shift += bits) {
            unsigned* to = shift / bits % 2 ? odd.data : even.data;
            count_digits<<<blocks, scan_block>>>(counts.data, from, shift);
            scan(counts.data, counts.data);
            scatter<<<blocks, scan_block>>>(to, from, counts.data, shift);
            from = to;
        }
    });

    std::sort(host.begin(), host.end());
    expect_equal(odd.read(), host);
    bench.report("radix sort", seconds, n / seconds / 1e9, "Gkeys/s");
}
