// A matrix of 4-bit weights, with a scale for every 32, times a vector of floats. A warp takes each row.
#include "bench.h"

constexpr int group = 32, per_word = 8, block = 128;

__host__ __device__ int weight(unsigned word, int index) { return int(word >> 4 * index & 15) - 8; }

__global__ void multiply(float* y, const unsigned* words, const float* scales, const float* x, int rows, int columns) {
    const int lane = threadIdx.x % warpSize;
    for (int row = global_thread() / warpSize; row < rows; row += gridDim.x * blockDim.x / warpSize) {
        float sum = 0;
        for (int column = lane * per_word; column < columns; column += warpSize * per_word) {
            const size_t at = size_t(row) * columns + column;
            const unsigned word = words[at / per_word];
            const float4 low = *(const float4*)&x[column], high = *(const float4*)&x[column + 4];
            const float inputs[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
            float part = 0;
            for (int i = 0; i < per_word; ++i) part += weight(word, i) * inputs[i];
            sum += scales[at / group] * part;
        }
        sum = warp_sum(sum);
        if (lane == 0) y[row] = sum;
    }
}

void run(const Bench& bench) {
    const size_t rows = bench.small ? 128 : 1 << 15, columns = bench.small ? 1024 : 8192, n = rows * columns;
    std::vector<unsigned> host_words = random_numbers<unsigned>(n / per_word, 1);
    std::vector<float> host_scales = random_numbers(n / group, 2), host_x = random_numbers(columns, 3);
    DeviceArray<unsigned> words(host_words);
    DeviceArray<float> scales(host_scales), x(host_x), y(rows);

    double seconds =
        bench.time([&] { multiply<<<rows / 4, block>>>(y.data, words.data, scales.data, x.data, rows, columns); });

    std::vector<float> got = y.read();
    for (size_t row = 0; row < rows; ++row) {
        double want = 0;
        for (size_t at = row * columns; at < (row + 1) * columns; ++at)
            want += double(host_scales[at / group]) * weight(host_words[at / per_word], at % per_word) *
                    host_x[at - row * columns];
        expect_near(row, got[row], want, 2e-3);
    }
    bench.report("quantised gemv", seconds, n / seconds / 1e9, "Gweights/s");
}
