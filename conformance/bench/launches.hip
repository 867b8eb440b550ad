// A stream of tiny kernels, each of which needs the result of the one before: the cost of a launch.
#include "bench.h"

constexpr int threads = 256;

__host__ __device__ unsigned next(unsigned state, unsigned launch) { return state * 1664525u + launch; }

__global__ void advance(unsigned* states, unsigned launch) {
    states[threadIdx.x] = next(states[threadIdx.x], launch + threadIdx.x);
}

void run(const Bench& bench) {
    DeviceArray<unsigned> states(threads);
    hipStream_t stream;
    CALL(hipStreamCreate(&stream));
    unsigned launches = 0;

    double seconds = bench.time([&] { advance<<<1, threads, 0, stream>>>(states.data, launches++); });

    // A launch that is lost, repeated or out of order changes the result.
    std::vector<unsigned> got = states.read();
    for (unsigned thread = 0; thread < threads; ++thread) {
        unsigned want = 0;
        for (unsigned launch = 0; launch < launches; ++launch) want = next(want, launch + thread);
        expect_near(thread, got[thread], want, 0);
    }
    CALL(hipStreamDestroy(stream));
    bench.report("launches", seconds, seconds * 1e6, "us/launch");
}
