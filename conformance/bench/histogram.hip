// A histogram of bytes: atomics in shared memory, merged by atomics in global memory.
#include "bench.h"

constexpr int bins = 256;

__global__ void histogram(unsigned* counts, const unsigned char* bytes, int n) {
    __shared__ unsigned own[bins];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 18 : 1 << 28;
    std::vector<unsigned char> host = random_numbers<unsigned char>(n, 1);
    DeviceArray<unsigned char> bytes(host);
    DeviceArray<unsigned> counts(bins);

    double seconds = bench.time([&] {
        CALL(hipMemsetAsync(counts.data, 0, bins * sizeof(unsigned), 0));
        histogram<<<bench.small ? 16 : 2048, bins>>>(counts.data, bytes.data, n);
    });

    std::vector<unsigned> want(bins);
    for (unsigned char byte : host) ++want[byte];
    expect_equal(counts.read(), want);
    bench.report("histogram", seconds, n / seconds / 1e9, "GB/s");
}
