// The cost of allocating and freeing again and again, and the speed of managed memory after a prefetch.
#include "bench.h"

__global__ void increment(unsigned* values) { ++values[global_thread()]; }

// Times `increment` over zeroed memory, and checks it.
double time_increments(const Bench& bench, unsigned* values, size_t n) {
    unsigned launches = 0;
    double seconds = bench.time([&] { increment<<<n / 256, 256>>>(values), ++launches; });
    std::vector<unsigned> got(n);
    CALL(hipMemcpy(got.data(), values, n * sizeof(unsigned), hipMemcpyDefault));
    expect_equal(got, std::vector<unsigned>(n, launches));
    return seconds;
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 16 : 1 << 24, bytes = n * sizeof(unsigned);
    void* memory;
    auto cycle = [&](const char* name, auto allocate, auto release) {
        double seconds = bench.time([&] {
            CALL(allocate());
            CALL(release());
        });
        CALL(allocate());
        CALL(hipMemsetAsync(memory, 0, bytes, 0));
        time_increments(bench, (unsigned*)memory, n);
        CALL(release());
        bench.report_cost(name, seconds, seconds * 1e6, "us/pair");
    };
    cycle("malloc and free", [&] { return hipMalloc(&memory, bytes); }, [&] { return hipFree(memory); });
    cycle("the same, async", [&] { return hipMallocAsync(&memory, bytes, 0); }, [&] { return hipFreeAsync(memory, 0); });

    CALL(hipMallocManaged(&memory, bytes));
    std::memset(memory, 0, bytes);
    CALL(hipMemPrefetchAsync(memory, bytes, 0, 0));
    double seconds = time_increments(bench, (unsigned*)memory, n);
    CALL(hipFree(memory));
    bench.report_cost("managed memory", seconds, 2 * bytes / seconds / 1e9, "GB/s");
}
