// Softmax over the rows of a matrix, a block for each: a maximum, a sum of exponentials and a division.
#include "bench.h"

constexpr int block = 256;

template <class Combine> __device__ float block_reduce(float value, Combine combine) {
    __shared__ float partial[32];
    for (int mask = warpSize / 2; mask > 0; mask /= 2) value = combine(value, __shfl_xor(value, mask));
    __syncthreads();
    if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = value;
    __syncthreads();
    value = partial[0];
    for (int warp = 1; warp < blockDim.x / warpSize; ++warp) value = combine(value, partial[warp]);
    return value;
}

__global__ void softmax(float* out, const float* in, int columns) {
    in += size_t(blockIdx.x) * columns, out += size_t(blockIdx.x) * columns;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) most = fmaxf(most, in[i]);
    most = block_reduce(most, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += expf(in[i] - most);
    sum = block_reduce(sum, [](float a, float b) { return a + b; });
    for (int i = threadIdx.x; i < columns; i += blockDim.x) out[i] = expf(in[i] - most) / sum;
}

void run(const Bench& bench) {
    const size_t rows = bench.small ? 16 : 1 << 14, columns = 4000, n = rows * columns;
    std::vector<float> host = random_numbers(n, 1);
    for (float& value : host) value *= 8;
    DeviceArray<float> in(host), out(n);

    double seconds = bench.time([&] { softmax<<<rows, block>>>(out.data, in.data, columns); });

    std::vector<float> got = out.read();
    for (size_t first = 0; first < n; first += columns) {
        double sum = 0;
        for (size_t i = first; i < first + columns; ++i) sum += std::exp(double(host[i]));
        for (size_t i = first; i < first + columns; ++i)
            expect_near(i, got[i] * sum / std::exp(double(host[i])), 1, 3e-6);
    }
    bench.report("softmax", seconds, 2 * n * sizeof(float) / seconds / 1e9, "GB/s");
}
