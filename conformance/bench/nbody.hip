// All-pairs gravity, with the bodies staged through shared memory: arithmetic throughput.
#include "bench.h"

constexpr int block = 256;
constexpr float softening = 0.01f;

__global__ void accelerate(const float4* bodies, float4* accelerations, int n) {
    __shared__ float4 others[block];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 self = bodies[i];
    float x = 0, y = 0, z = 0;

    for (int start = 0; start < n; start += block) {
        others[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < block; ++j) {
            float4 other = others[j];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
            float pull = other.w * inverse * inverse * inverse;
            x += dx * pull;
            y += dy * pull;
            z += dz * pull;
        }
        __syncthreads();
    }
    accelerations[i] = make_float4(x, y, z, 0);
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 2048 : 1 << 18;
    std::vector<float> host = random_numbers(4 * n, 1);
    DeviceArray<float> bodies(host), accelerations(4 * n);

    double seconds = bench.time([&] {
        accelerate<<<n / block, block>>>(reinterpret_cast<float4*>(bodies.data),
                                         reinterpret_cast<float4*>(accelerations.data), n);
    });

    std::vector<float> got = accelerations.read();
    for (size_t i = 0; i < n; i += bench.small ? 1 : 1021) {
        double want[3] = {}, magnitude = 0;
        for (size_t j = 0; j < n; ++j) {
            double d[3], squared = softening;
            for (int k = 0; k < 3; ++k) {
                d[k] = double(host[4 * j + k]) - host[4 * i + k];
                squared += d[k] * d[k];
            }
            double pull = host[4 * j + 3] / (squared * std::sqrt(squared));
            for (int k = 0; k < 3; ++k) want[k] += d[k] * pull;
            magnitude += pull * std::sqrt(squared);
        }
        // Pulls cancel, so rounding errors scale with their magnitudes and not with their sum.
        for (int k = 0; k < 3; ++k) expect_near(4 * i + k, got[4 * i + k], want[k], 1e-4 * magnitude);
    }
    bench.report("nbody", seconds, double(n) * n / seconds / 1e9, "Gpairs/s");
}
