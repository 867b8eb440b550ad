// A sum by warp shuffles, in two passes. Each thread loads only a few values, so the shuffles count.
#include "bench.h"

constexpr int block = 256, per_thread = 8;

__global__ void reduce(const float* values, float* sums, int n) {
    __shared__ float warp_sums[32];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += values[i];

    sum = warp_sum(sum);
    if (lane == 0) warp_sums[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < blockDim.x / warpSize ? warp_sums[lane] : 0.0f);
        if (lane == 0) sums[blockIdx.x] = sum;
    }
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 20 : 1 << 27, blocks = n / (block * per_thread);
    std::vector<float> host = random_numbers(n, 1);
    DeviceArray<float> values(host), partial(blocks), total(1);

    double seconds = bench.time([&] {
        reduce<<<blocks, block>>>(values.data, partial.data, n);
        reduce<<<1, 1024>>>(partial.data, total.data, blocks);
    });

    // The total alone would hide a lost element.
    std::vector<double> want(blocks);
    double want_total = 0;
    for (size_t i = 0; i < n; ++i) {
        want[i / block % blocks] += host[i];
        want_total += host[i];
    }
    std::vector<float> got = partial.read();
    for (size_t i = 0; i < blocks; ++i) expect_near(i, got[i], want[i], 2e-6 * want[i]);
    expect_near(0, total.read()[0], want_total, 1e-5 * want_total);
    bench.report("reduction", seconds, n * sizeof(float) / seconds / 1e9, "GB/s");
}
