// The cost of a launch: in a stream of tiny kernels, and with a wait after each.
#include "chain.h"

void run(const Bench& bench) {
    hipStream_t stream;
    CALL(hipStreamCreate(&stream));
    for (bool waits : {false, true}) {
        DeviceArray<unsigned> states(threads);
        unsigned launches = 0;

        double seconds = bench.time([&] {
            advance<<<1, threads, 0, stream>>>(states.data, launches++);
            if (waits) CALL(hipStreamSynchronize(stream));
        });

        expect_advanced(states.read().data(), launches);
        bench.report_cost(waits ? "launch and wait" : "launches", seconds, seconds * 1e6, "us/launch");
    }
    CALL(hipStreamDestroy(stream));
}
