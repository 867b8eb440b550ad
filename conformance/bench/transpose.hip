// A matrix transpose through padded tiles of shared memory.
#include "bench.h"

constexpr int tile = 32, rows = 8;

__global__ void transpose(float* out, const float* in, int n) {
    __shared__ float buffer[tile][tile + 1];
    int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
    for (int j = 0; j < tile; j += rows) buffer[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
    __syncthreads();
    x = blockIdx.y * tile + threadIdx.x, y = blockIdx.x * tile + threadIdx.y;
    for (int j = 0; j < tile; j += rows) out[(y + j) * n + x] = buffer[threadIdx.x][threadIdx.y + j];
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 256 : 8192;
    std::vector<float> host = random_numbers(n * n, 1);
    DeviceArray<float> in(host), out(n * n);

    double seconds =
        bench.time([&] { transpose<<<dim3(n / tile, n / tile), dim3(tile, rows)>>>(out.data, in.data, n); });

    std::vector<float> got = out.read();
    for (size_t i = 0; i < n * n; ++i) expect_near(i, got[i], host[i % n * n + i / n], 0);
    bench.report("transpose", seconds, 2 * n * n * sizeof(float) / seconds / 1e9, "GB/s");
}
