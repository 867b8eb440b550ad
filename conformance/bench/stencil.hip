// One step of heat diffusion on a cube: a seven-point stencil with a fixed boundary.
#include "bench.h"

__host__ __device__ float diffused(const float* in, int x, int y, int z, int n) {
    int i = (z * n + y) * n + x;
    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) return in[i];
    return 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}

__global__ void stencil(float* __restrict__ out, const float* __restrict__ in, int n) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < n && y < n && z < n) out[(z * n + y) * n + x] = diffused(in, x, y, z, n);
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 64 : 512, cells = n * n * n;
    std::vector<float> host = random_numbers(cells, 1);
    DeviceArray<float> in(host), out(cells);

    double seconds = bench.time([&] { stencil<<<dim3(n / 32, n / 4, n / 2), dim3(32, 4, 2)>>>(out.data, in.data, n); });

    std::vector<float> got = out.read();
    for (size_t i = 0; i < cells; ++i)
        expect_near(i, got[i], diffused(host.data(), i % n, i / n % n, i / n / n, n), 3e-7);
    bench.report("stencil", seconds, cells / seconds / 1e9, "Gcells/s");
}
