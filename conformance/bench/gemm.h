// C = A B, tiled through shared memory, with a 4 x 4 patch of C in each thread's registers.
#pragma once

#include "bench.h"

constexpr int tile = 64, depth = 16, patch = 4, side = tile / patch;

template <class T> __global__ void __launch_bounds__(side* side) gemm(const T* a, const T* b, T* c, int n) {
    __shared__ T a_tile[tile][depth];
    __shared__ T b_tile[depth][tile];
    const int thread = threadIdx.y * side + threadIdx.x;
    const int top = blockIdx.y * tile, left = blockIdx.x * tile;
    T sum[patch][patch] = {};

    for (int start = 0; start < n; start += depth) {
#pragma unroll
        for (int part = 0; part < tile * depth; part += side * side) {
            int i = part + thread;
            a_tile[i / depth][i % depth] = a[(top + i / depth) * n + start + i % depth];
            b_tile[i / tile][i % tile] = b[(start + i / tile) * n + left + i % tile];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < depth; ++k)
#pragma unroll
            for (int y = 0; y < patch; ++y)
#pragma unroll
                for (int x = 0; x < patch; ++x)
                    sum[y][x] += a_tile[threadIdx.y * patch + y][k] * b_tile[k][threadIdx.x * patch + x];
        __syncthreads();
    }
#pragma unroll
    for (int y = 0; y < patch; ++y)
#pragma unroll
        for (int x = 0; x < patch; ++x)
            c[(top + threadIdx.y * patch + y) * n + left + threadIdx.x * patch + x] = sum[y][x];
}

template <class T> void run_gemm(const Bench& bench, const char* name, double tolerance) {
    const size_t n = bench.small ? 256 : 4096;
    std::vector<T> host_a = random_numbers<T>(n * n, 1), host_b = random_numbers<T>(n * n, 2);
    DeviceArray<T> a(host_a), b(host_b), c(n * n);

    double seconds =
        bench.time([&] { gemm<<<dim3(n / tile, n / tile), dim3(side, side)>>>(a.data, b.data, c.data, n); });

    // The odd stride visits every position within a tile, in tiles all over the matrix.
    std::vector<T> got = c.read();
    for (size_t i = 0; i < n * n; i += bench.small ? 1 : 1021) {
        double want = 0;
        for (size_t k = 0; k < n; ++k) want += double(host_a[i / n * n + k]) * host_b[k * n + i % n];
        expect_near(i, got[i], want, tolerance * want);
    }
    bench.report(name, seconds, 2.0 * n * n * n / seconds / 1e9, "GFLOP/s");
}
