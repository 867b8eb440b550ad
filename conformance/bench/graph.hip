// A captured chain of tiny kernels, each of which needs the result of the one before: the cost of a node.
#include "bench.h"

constexpr unsigned threads = 256, nodes = 100;

__host__ __device__ unsigned next(unsigned state, unsigned node) { return state * 1664525u + node; }

__global__ void advance(unsigned* states, unsigned node) {
    states[threadIdx.x] = next(states[threadIdx.x], node + threadIdx.x);
}

void run(const Bench& bench) {
    DeviceArray<unsigned> states(threads);
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t exec;
    CALL(hipStreamCreate(&stream));
    CALL(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (unsigned node = 0; node < nodes; ++node) advance<<<1, threads, 0, stream>>>(states.data, node);
    CALL(hipStreamEndCapture(stream, &graph));
    CALL(hipGraphInstantiateWithFlags(&exec, graph, 0));
    unsigned launches = 0;

    double seconds = bench.time([&] {
        CALL(hipGraphLaunch(exec, stream));
        ++launches;
    });

    // A node that is lost, repeated or out of order changes the result.
    std::vector<unsigned> got = states.read();
    for (unsigned thread = 0; thread < threads; ++thread) {
        unsigned want = 0;
        for (unsigned step = 0; step < launches * nodes; ++step) want = next(want, step % nodes + thread);
        expect_near(thread, got[thread], want, 0);
    }
    CALL(hipGraphExecDestroy(exec));
    CALL(hipGraphDestroy(graph));
    CALL(hipStreamDestroy(stream));
    bench.report("graph", seconds, seconds * 1e6 / nodes, "us/node");
}
