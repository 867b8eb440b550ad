// STREAM's triad: memory bandwidth.
#include "bench.h"

__global__ void triad(float* a, const float* b, const float* c, float scalar, size_t n) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) a[i] = b[i] + scalar * c[i];
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 20 : 1 << 27;
    const float scalar = 0.4f;
    std::vector<float> host_b = random_numbers(n, 1), host_c = random_numbers(n, 2);
    DeviceArray<float> a(n), b(host_b), c(host_c);

    double seconds = bench.time([&] { triad<<<n / 256, 256>>>(a.data, b.data, c.data, scalar, n); });

    std::vector<float> got = a.read();
    for (size_t i = 0; i < n; ++i) expect_near(i, got[i], host_b[i] + double(scalar) * host_c[i], 2e-7);
    bench.report("triad", seconds, 3 * n * sizeof(float) / seconds / 1e9, "GB/s");
}
