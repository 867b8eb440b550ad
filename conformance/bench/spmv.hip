// A sparse matrix times a vector, with a warp for each row.
#include "sparse.h"

constexpr int block = 256;

__global__ void spmv(float* y, const int* starts, const int* columns, const float* values, const float* x, int rows) {
    const int lane = threadIdx.x % warpSize;
    for (int row = global_thread() / warpSize; row < rows; row += gridDim.x * blockDim.x / warpSize) {
        float sum = 0;
        for (int at = starts[row] + lane; at < starts[row + 1]; at += warpSize) sum += values[at] * x[columns[at]];
        sum = warp_sum(sum);
        if (lane == 0) y[row] = sum;
    }
}

void run(const Bench& bench) {
    const size_t rows = bench.small ? 1 << 11 : 1 << 20;
    Pattern pattern(rows, 128, 4096);
    std::vector<float> host_values = random_numbers(pattern.columns.size(), 3), host_x = random_numbers(rows, 4);
    DeviceArray<int> starts(pattern.starts), columns(pattern.columns);
    DeviceArray<float> values(host_values), x(host_x), y(rows);

    double seconds =
        bench.time([&] { spmv<<<rows / 32, block>>>(y.data, starts.data, columns.data, values.data, x.data, rows); });

    std::vector<float> got = y.read();
    for (size_t row = 0; row < rows; ++row) {
        double want = 0;
        for (int at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at)
            want += double(host_values[at]) * host_x[pattern.columns[at]];
        expect_near(row, got[row], want, 2e-6 * want);
    }
    bench.report("spmv", seconds, 2 * values.size / seconds / 1e9, "GFLOP/s");
}
