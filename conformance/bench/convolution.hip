// A 7 x 7 image filter, with the weights in constant memory and a tile with its halo in shared memory.
#include "bench.h"

constexpr int radius = 3, taps = 2 * radius + 1, tile = 16, padded = tile + 2 * radius;

__constant__ float weights[taps * taps];

__host__ __device__ float pixel(const float* image, int x, int y, int n) {
    return x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0.0f;
}

__global__ void convolve(float* out, const float* in, int n) {
    __shared__ float buffer[padded][padded];
    const int left = blockIdx.x * tile, top = blockIdx.y * tile;
    for (int y = threadIdx.y; y < padded; y += tile)
        for (int x = threadIdx.x; x < padded; x += tile) buffer[y][x] = pixel(in, left + x - radius, top + y - radius, n);
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < taps; ++y)
        for (int x = 0; x < taps; ++x) sum += weights[y * taps + x] * buffer[threadIdx.y + y][threadIdx.x + x];
    out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 128 : 8192;
    std::vector<float> host = random_numbers(n * n, 1), filter = random_numbers(taps * taps, 2);
    DeviceArray<float> in(host), out(n * n);
    CALL(hipMemcpyToSymbol(weights, filter.data(), sizeof(weights)));

    double seconds = bench.time([&] { convolve<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(out.data, in.data, n); });

    std::vector<float> got = out.read();
    for (size_t i = 0; i < n * n; i += bench.small ? 1 : 13) {
        double want = 0;
        for (int tap = 0; tap < taps * taps; ++tap) {
            int x = int(i % n) + tap % taps - radius, y = int(i / n) + tap / taps - radius;
            want += double(filter[tap]) * pixel(host.data(), x, y, n);
        }
        expect_near(i, got[i], want, 2e-6 * want);
    }
    bench.report("convolution", seconds, n * n / seconds / 1e9, "Gpixels/s");
}
