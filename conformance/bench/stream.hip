// STREAM's other kernels (triad.hip has the fifth): memory bandwidth.
#include "bench.h"

constexpr int block = 256;

__global__ void copy(float* c, const float* a) { c[global_thread()] = a[global_thread()]; }

__global__ void scale(float* c, const float* a, float scalar) { c[global_thread()] = scalar * a[global_thread()]; }

__global__ void add(float* c, const float* a, const float* b) {
    int i = global_thread();
    c[i] = a[i] + b[i];
}

__global__ void dot(float* sums, const float* a, const float* b, int n) {
    __shared__ float partial[block];
    float sum = 0;
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
    partial[threadIdx.x] = sum;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 18 : 1 << 27, blocks = n / block, dot_blocks = 1024;
    std::vector<float> x = random_numbers(n, 1), y = random_numbers(n, 2);
    DeviceArray<float> a(x), b(y), c(n), sums(dot_blocks);
    auto measure = [&](const char* name, int arrays, auto launch, auto want) {
        double seconds = bench.time(launch);
        std::vector<float> got = c.read();
        for (size_t i = 0; i < n; ++i) expect_near(i, got[i], want(i), 0);
        bench.report(name, seconds, arrays * n * sizeof(float) / seconds / 1e9, "GB/s");
    };
    measure("stream copy", 2, [&] { copy<<<blocks, block>>>(c.data, a.data); }, [&](size_t i) { return x[i]; });
    measure("stream scale", 2, [&] { scale<<<blocks, block>>>(c.data, a.data, 0.4f); },
            [&](size_t i) { return 0.4f * x[i]; });
    measure("stream add", 3, [&] { add<<<blocks, block>>>(c.data, a.data, b.data); },
            [&](size_t i) { return x[i] + y[i]; });

    double seconds = bench.time([&] { dot<<<dot_blocks, block>>>(sums.data, a.data, b.data, n); });

    std::vector<double> want(dot_blocks);
    for (size_t i = 0; i < n; ++i) want[i / block % dot_blocks] += double(x[i]) * y[i];
    std::vector<float> got = sums.read();
    for (size_t i = 0; i < dot_blocks; ++i) expect_near(i, got[i], want[i], 5e-6 * want[i]);
    bench.report("stream dot", seconds, 2 * n * sizeof(float) / seconds / 1e9, "GB/s");
}
