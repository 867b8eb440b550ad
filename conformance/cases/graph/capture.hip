// Stream capture: what it records, how it spreads across streams, and what invalidates it.
#include "graph.h"

SLOW static hipStreamCaptureStatus status_of(hipStream_t stream) {
    hipStreamCaptureStatus status;
    HIP_OK(hipStreamIsCapturing(stream, &status));
    return status;
}

SLOW static hipStream_t capturing(hipStreamCaptureMode mode = hipStreamCaptureModeGlobal) {
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, mode));
    return stream;
}

SLOW static void order(hipStream_t first, hipStream_t second) {
    hipEvent_t event = new_event();
    HIP_OK(hipEventRecord(event, first));
    HIP_OK(hipStreamWaitEvent(second, event, 0));
    HIP_OK(hipEventDestroy(event));
}

SLOW static void expect_invalidated(hipStream_t stream) {
    hipGraph_t graph = (hipGraph_t)1;
    CHECK_EQ(status_of(stream), hipStreamCaptureStatusInvalidated);
    HIP_GIVES(hipErrorStreamCaptureInvalidated, hipStreamEndCapture(stream, &graph));
    CHECK(graph == nullptr);
    CHECK_EQ(status_of(stream), hipStreamCaptureStatusNone);
}

CASE(runs_only_when_launched) {
    Buffer<u32> a(N, zero), b(N);
    u32 in[N] = {}, out[N] = {}, calls = 0;
    hipStream_t stream = capturing();
    HIP_OK(hipMemcpyAsync(a.dev, in, BYTES, hipMemcpyHostToDevice, stream));
    launch_step(stream, a.dev, 1);
    HIP_OK(hipMemsetD32Async(b.dev, 1000, N, stream));
    sum<<<N / 64, 64, 0, stream>>>(b.dev, a.dev, b.dev);
    HIP_OK(hipMemcpyAsync(out, b.dev, BYTES, hipMemcpyDeviceToHost, stream));
    HIP_OK(hipLaunchHostFunc(stream, count_call, &calls));
    hipGraph_t graph = end_capture(stream);
    a.expect("before", zero);
    CHECK_EQ(calls, 0);

    hipGraphNode_t nodes[6];
    size_t count = 6;
    HIP_OK(hipGraphGetNodes(graph, nodes, &count));
    hipGraphNodeType types[] = {hipGraphNodeTypeMemcpy, hipGraphNodeTypeKernel, hipGraphNodeTypeMemset,
                                hipGraphNodeTypeKernel, hipGraphNodeTypeMemcpy, hipGraphNodeTypeHost};
    for (u32 i = 0; i < 6; i++) CHECK_EQ(type_of(nodes[i]), types[i]);
    CHECK_EQ(edge_count(graph), 5);

    // Pageable memory is read at each launch, and the instance outlives its graph.
    hipGraphExec_t exec = instantiate(graph);
    HIP_OK(hipGraphDestroy(graph));
    for (u32 round = 1; round <= 3; round++) {
        for (u32 i = 0; i < N; i++) in[i] = i * round;
        HIP_OK(hipGraphLaunch(exec, stream));
        HIP_OK(hipStreamSynchronize(stream));
        for (u32 i = 0; i < N; i++) check_element(out[i], i * round * 10 + 1001, "out", i);
        CHECK_EQ(calls, round);
    }
    HIP_OK(hipGraphExecDestroy(exec));
    HIP_GIVES(hipErrorInvalidValue, hipGraphLaunch(exec, stream));
}

CASE(rectangles_and_large_pageable_copies) {
    constexpr size_t size = (16 << 20) + 4100;
    u8 *in = zeroed<u8>(size), *out = zeroed<u8>(size), *device;
    HIP_OK(hipMalloc(&device, size));
    hipStream_t stream = capturing();
    HIP_OK(hipMemcpyAsync(device, in, size, hipMemcpyDefault, stream));
    HIP_OK(hipMemset2DAsync(device + 1, 16, 7, 3, 2, stream));
    HIP_OK(hipMemcpy2DAsync(device + 64, 8, device, 16, 5, 2, hipMemcpyDeviceToDevice, stream));
    HIP_OK(hipMemcpyAsync(out, device, size, hipMemcpyDefault, stream));
    hipGraph_t graph = end_capture(stream);
    for (size_t i = 0; i < size; i++) in[i] = i % 251;
    run(graph);
    for (u32 row = 0; row < 2; row++) {
        memset(in + 1 + 16 * row, 7, 3);
        memcpy(in + 64 + 8 * row, in + 16 * row, 5);
    }
    CHECK(memcmp(in, out, size) == 0);
}

CASE(fork_and_join) {
    Buffer<u32> a(N, zero), b(N, zero), out(N);
    hipStream_t side = new_stream(hipStreamNonBlocking), stream = capturing();
    launch_step(stream, b.dev, 1);
    order(stream, side);
    hipStreamCaptureStatus status;
    unsigned long long id = 0, side_id = 1;
    HIP_OK(hipStreamGetCaptureInfo(stream, &status, &id));
    HIP_OK(hipStreamGetCaptureInfo(side, &status, &side_id));
    CHECK(status == hipStreamCaptureStatusActive && id == side_id);
    launch_step(stream, a.dev, 2);
    launch_step(side, b.dev, 3);
    launch_step(side, b.dev, 4);
    order(side, stream);
    sum<<<N / 64, 64, 0, stream>>>(out.dev, a.dev, b.dev);
    hipGraph_t graph;
    HIP_GIVES(hipErrorStreamCaptureUnmatched, hipStreamEndCapture(side, &graph));
    graph = end_capture(stream);
    CHECK_EQ(status_of(side), hipStreamCaptureStatusNone);
    CHECK(node_count(graph) == 5 && edge_count(graph) == 5);
    run(graph);
    out.expect("sum", all(136));
}

CASE(unjoined_and_merged) {
    Buffer<u32> a(N, zero);
    hipStream_t side = new_stream(), stream = capturing();
    order(stream, side);
    launch_step(side, a.dev, 1);
    hipGraph_t graph;
    HIP_GIVES(hipErrorStreamCaptureUnjoined, hipStreamEndCapture(stream, &graph));
    CHECK_EQ(status_of(side), hipStreamCaptureStatusNone);

    hipEvent_t event = new_event();
    hipStream_t first = capturing(), second = capturing();
    HIP_OK(hipEventRecord(event, first));
    HIP_GIVES(hipErrorStreamCaptureMerge, hipStreamWaitEvent(second, event, 0));
    expect_invalidated(first);
    expect_invalidated(second);

    HIP_OK(hipEventRecord(event, first));
    HIP_OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    HIP_GIVES(hipErrorStreamCaptureIsolation, hipStreamWaitEvent(first, event, 0));
    // Destroying the stream ends its capture.
    HIP_OK(hipStreamDestroy(first));
    a.expect("untouched", zero);
}

CASE(invalidation) {
    Buffer<u32> a(N, zero);
    hipGraphExec_t exec = instantiate(new_graph());
    hipEvent_t event = new_event();
    hipStream_t stream = new_stream();
    auto callback = [](hipStream_t, hipError_t, void*) {};
    for (u32 which = 0; which < 9; which++) {
        HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
        HIP_OK(hipEventRecord(event, stream));
        switch (which) {
        case 0: HIP_GIVES(hipErrorStreamCaptureUnsupported, hipStreamSynchronize(stream)); break;
        case 1: HIP_GIVES(hipErrorStreamCaptureUnsupported, hipStreamQuery(stream)); break;
        case 2: HIP_GIVES(hipErrorStreamCaptureUnsupported, hipDeviceSynchronize()); break;
        case 3: HIP_GIVES(hipErrorCapturedEvent, hipEventSynchronize(event)); break;
        case 4: HIP_GIVES(hipErrorCapturedEvent, hipEventQuery(event)); break;
        case 5: HIP_GIVES(hipErrorStreamCaptureImplicit, hipMemcpy(a.host, a.dev, 4, hipMemcpyDeviceToHost)); break;
        case 6: HIP_GIVES(hipErrorStreamCaptureImplicit, hipMemset(a.dev, 1, 4)); break;
        case 7: HIP_GIVES(hipErrorStreamCaptureUnsupported, hipStreamAddCallback(stream, callback, nullptr, 0)); break;
        case 8: HIP_GIVES(hipErrorStreamCaptureUnsupported, hipGraphLaunch(exec, stream)); break;
        }
        HIP_GIVES(hipErrorStreamCaptureInvalidated, hipMemsetAsync(a.dev, 1, 4, stream));
        expect_invalidated(stream);
    }
    launch_step(stream, a.dev, 5);
    a.expect("the stream works again", all(5));
}

CASE(wrong_calls) {
    hipGraph_t graph;
    hipStreamCaptureStatus status;
    hipStream_t stream = new_stream();
    HIP_GIVES(hipErrorStreamCaptureUnsupported, hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
    HIP_GIVES(hipErrorInvalidValue, hipStreamBeginCapture(stream, (hipStreamCaptureMode)3));
    HIP_GIVES(hipErrorIllegalState, hipStreamEndCapture(stream, &graph));
    HIP_GIVES(hipErrorIllegalState, hipStreamUpdateCaptureDependencies(stream, nullptr, 0, 0));
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_GIVES(hipErrorIllegalState, hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_GIVES(hipErrorStreamCaptureImplicit, hipStreamIsCapturing(nullptr, &status));
    HIP_GIVES(hipErrorInvalidValue, hipMemsetAsync(nullptr, 0, 4, stream));
    HIP_GIVES(hipErrorInvalidValue, hipStreamEndCapture(stream, nullptr));
    CHECK_EQ(node_count(end_capture(stream)), 0);
}

static hipStreamCaptureMode caller_mode;
static hipError_t outcome;
static hipStream_t shared_stream;

SLOW static void allocate(u32) {
    hipStreamCaptureMode mode = caller_mode;
    HIP_OK(hipThreadExchangeStreamCaptureMode(&mode));
    CHECK_EQ(mode, hipStreamCaptureModeGlobal);
    void* memory;
    outcome = hipMalloc(&memory, 64);
    HIP_OK(hipThreadExchangeStreamCaptureMode(&mode));
    CHECK_EQ(mode, caller_mode);
}

CASE(modes) {
    constexpr auto global = hipStreamCaptureModeGlobal, local = hipStreamCaptureModeThreadLocal,
                   relaxed = hipStreamCaptureModeRelaxed;
    for (auto mode : {global, local, relaxed}) {
        for (auto caller : {global, local, relaxed}) {
            for (bool elsewhere : {false, true}) {
                hipStream_t stream = capturing(mode);
                caller_mode = caller;
                elsewhere ? on_threads<1>(allocate) : allocate(0);
                bool forbidden = elsewhere ? mode == global && caller == global : mode != relaxed && caller != relaxed;
                CHECK_EQ(outcome, forbidden ? hipErrorStreamCaptureUnsupported : hipSuccess);
                forbidden ? expect_invalidated(stream) : (void)end_capture(stream);
            }
        }
        shared_stream = capturing(mode);
        on_threads<1>([](u32) {
            hipGraph_t graph;
            outcome = hipStreamEndCapture(shared_stream, &graph);
        });
        CHECK_EQ(outcome, mode == relaxed ? hipSuccess : hipErrorStreamCaptureWrongThread);
        if (mode != relaxed) end_capture(shared_stream);
    }
}

CASE(into_a_graph_with_dependency_updates) {
    Buffer<u32> a(N, zero), b(N, zero), c(N, zero);
    hipGraph_t graph = new_graph(), seen;
    hipGraphNode_t first = add_step(graph, a.dev, 1);
    hipStream_t stream = hipStreamPerThread;
    HIP_OK(hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, hipStreamCaptureModeGlobal));
    launch_step(stream, a.dev, 2);
    hipStreamCaptureStatus status;
    const hipGraphNode_t* last;
    size_t count;
    HIP_OK(hipStreamGetCaptureInfo_v2(stream, &status, nullptr, &seen, &last, &count));
    CHECK(seen == graph && count == 1 && last[0] != first);
    hipGraphNode_t third = add_step(graph, a.dev, 3, {last[0]});
    hipGraphNode_t other = add_step(graph, b.dev, 5, {add_step(graph, b.dev, 4)});
    HIP_OK(hipStreamUpdateCaptureDependencies(stream, &third, 1, hipStreamSetCaptureDependencies));
    HIP_OK(hipStreamUpdateCaptureDependencies(stream, &other, 1, hipStreamAddCaptureDependencies));
    HIP_OK(hipStreamGetCaptureInfo_v2(stream, &status, nullptr, nullptr, &last, &count));
    CHECK(count == 2 && last[0] == third && last[1] == other);
    sum<<<N / 64, 64, 0, stream>>>(c.dev, a.dev, b.dev);
    CHECK(end_capture(stream) == graph);
    run(graph);
    c.expect("sum", all(168));
}

CASE(an_edge_with_data_is_a_full_dependency) {
    Buffer<u32> data(N, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t first = add_step(graph, data.dev, 1), empty;
    HIP_OK(hipGraphAddEmptyNode(&empty, graph, nullptr, 0));
    hipStream_t stream = new_stream();
    auto begin = [&](hipGraphNode_t after, hipGraphEdgeData edge) {
        return hipStreamBeginCaptureToGraph(stream, graph, &after, &edge, 1, hipStreamCaptureModeGlobal);
    };
    hipGraphEdgeData early = {hipGraphKernelNodePortProgrammatic, {}, 0, hipGraphDependencyTypeProgrammatic};
    HIP_GIVES(hipErrorInvalidValue, begin(empty, early));
    HIP_GIVES(hipErrorInvalidValue, begin(first, {0, {}, 1, 0}));
    HIP_OK(begin(first, early));
    launch_step(stream, data.dev, 2);
    CHECK_EQ(edge_count(end_capture(stream)), 1);
    run(graph);
    data.expect("data", all(12));
}
