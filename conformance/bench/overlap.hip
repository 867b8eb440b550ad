// Work on two streams at once. Each figure is its time over that of its two halves alone: 1 is no overlap.
#include "chain.h"

__global__ void advance_often(unsigned* states, unsigned steps) {
    unsigned state = 0;
    for (unsigned step = 0; step < steps; ++step) state = next(state, step + threadIdx.x);
    states[threadIdx.x] = state;
}

void run(const Bench& bench) {
    const size_t bytes = bench.small ? 1 << 20 : 1 << 27, steps = bench.small ? 1 << 12 : 1 << 19;
    DeviceArray<unsigned> states(2 * threads);
    DeviceArray<char> target(bytes);
    hipStream_t streams[2];
    char* pinned;
    CALL(hipHostMalloc((void**)&pinned, bytes, 0));
    std::memset(pinned, 7, bytes);
    for (hipStream_t& stream : streams) CALL(hipStreamCreate(&stream));

    auto kernel = [&](int on) { advance_often<<<1, threads, 0, streams[on]>>>(states.data + on * threads, steps); };
    auto measure = [&](const char* name, auto other) {
        double apart = bench.time([&] { kernel(0); }) + bench.time(other);
        double together = bench.time([&] { kernel(0), other(); });
        for (int on : {0, 1}) expect_advanced(&states.read()[on * threads], steps);
        bench.report_cost(name, together / apart, together / apart, "of serial");
    };
    measure("two kernels", [&] { kernel(1); });
    measure("kernel and copy",
            [&] { CALL(hipMemcpyAsync(target.data, pinned, bytes, hipMemcpyHostToDevice, streams[1])); });
    expect_equal(target.read(), std::vector<char>(bytes, 7));
    for (hipStream_t stream : streams) CALL(hipStreamDestroy(stream));
    CALL(hipHostFree(pinned));
}
