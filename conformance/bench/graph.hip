// The cost of a node: tiny kernels captured in one chain, and in ten independent ones.
#include "chain.h"

constexpr unsigned nodes = 100;

void measure(const Bench& bench, const char* name, unsigned chains) {
    DeviceArray<unsigned> states(threads * chains);
    std::vector<hipStream_t> streams(chains);
    hipEvent_t event;
    hipGraph_t graph;
    hipGraphExec_t exec;
    for (hipStream_t& stream : streams) CALL(hipStreamCreate(&stream));
    CALL(hipEventCreate(&event));
    auto follow = [&](unsigned follower, unsigned leader) {
        CALL(hipEventRecord(event, streams[leader]));
        CALL(hipStreamWaitEvent(streams[follower], event, 0));
    };
    CALL(hipStreamBeginCapture(streams[0], hipStreamCaptureModeGlobal));
    for (unsigned chain = 1; chain < chains; ++chain) follow(chain, 0);
    for (unsigned node = 0; node < nodes; ++node)
        advance<<<1, threads, 0, streams[node % chains]>>>(states.data + node % chains * threads, node / chains);
    for (unsigned chain = 1; chain < chains; ++chain) follow(0, chain);
    CALL(hipStreamEndCapture(streams[0], &graph));
    CALL(hipGraphInstantiateWithFlags(&exec, graph, 0));
    unsigned launches = 0;

    double seconds = bench.time([&] {
        CALL(hipGraphLaunch(exec, streams[0]));
        ++launches;
    });

    std::vector<unsigned> got = states.read();
    for (unsigned chain = 0; chain < chains; ++chain)
        expect_advanced(&got[chain * threads], launches * (nodes / chains), nodes / chains);
    CALL(hipGraphExecDestroy(exec));
    CALL(hipGraphDestroy(graph));
    CALL(hipEventDestroy(event));
    for (hipStream_t stream : streams) CALL(hipStreamDestroy(stream));
    bench.report_cost(name, seconds, seconds * 1e6 / nodes, "us/node");
}

void run(const Bench& bench) {
    measure(bench, "graph", 1);
    measure(bench, "graph of 10 chains", 10);
}
