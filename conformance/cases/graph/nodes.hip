// Each type of node: what it does, and how its parameters are read, set in a graph and set in an instance.
#include "../services/capture.h"
#include "graph.h"

CASE(kernel_arguments) {
    Buffer<u32> a(N, zero);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    launch_step(stream, a.dev, 1);
    hipGraph_t graph = end_capture(stream);
    hipGraphNode_t node;
    size_t count = 1;
    HIP_OK(hipGraphGetNodes(graph, &node, &count));
    hipKernelNodeParams params;
    HIP_OK(hipGraphKernelNodeGetParams(node, &params));
    CHECK(params.func == (void*)step && params.gridDim.x == N / 64 && params.blockDim.x == 64);
    CHECK(*(u32**)params.kernelParams[0] == a.dev && *(u32*)params.kernelParams[1] == 1);
    // Programs keep what they got, change it and pass it back.
    for (u32 digit : {2, 3}) {
        params.kernelParams[1] = &digit;
        HIP_OK(hipGraphKernelNodeSetParams(node, &params));
        digit = 9;
        run(graph);
    }

    struct { u32* data; u32 digit; } packed = {a.dev, 4};
    size_t size = sizeof packed;
    void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    params.kernelParams = nullptr;
    params.extra = extra;
    HIP_OK(hipGraphKernelNodeSetParams(node, &params));
    packed = {};
    HIP_OK(hipGraphKernelNodeGetParams(node, &params));
    hipGraphExec_t exec = instantiate(graph);
    HIP_OK(hipGraphExecKernelNodeSetParams(exec, node, &params));
    run(exec);
    a.expect("a", all(234));

    void* three[] = {&a.dev, &a.dev, &a.dev};
    params = {dim3(32), nullptr, (void*)sum, dim3(N / 32), three, 0};
    HIP_OK(hipGraphExecKernelNodeSetParams(exec, node, &params));
    run(exec);
    a.expect("another function", all(468));
}

CASE(kernel_attributes) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t x = add_step(graph, a.dev, 1), y = add_step(graph, a.dev, 2, {x});
    hipKernelNodeAttrValue value = {}, seen = {};
    value.accessPolicyWindow = {a.dev, hipAccessPropertyPersisting, 0.5f, hipAccessPropertyStreaming, 0};
    HIP_OK(hipGraphKernelNodeSetAttribute(x, hipKernelNodeAttributeAccessPolicyWindow, &value));
    value.accessPolicyWindow.hitRatio = 2;
    HIP_GIVES(hipErrorInvalidValue, hipGraphKernelNodeSetAttribute(x, hipKernelNodeAttributeAccessPolicyWindow, &value));
    HIP_GIVES(hipErrorInvalidValue, hipGraphKernelNodeSetAttribute(x, (hipKernelNodeAttrID)3, &value));
    HIP_OK(hipGraphKernelNodeSetParams(x, Step(a.dev, 3)));
    HIP_OK(hipGraphKernelNodeCopyAttributes(x, y));
    HIP_OK(hipGraphKernelNodeGetAttribute(y, hipKernelNodeAttributeAccessPolicyWindow, &seen));
    CHECK(seen.accessPolicyWindow.base_ptr == a.dev && seen.accessPolicyWindow.hitRatio == 0.5f);
    value.cooperative = 1;
    HIP_OK(hipGraphKernelNodeSetAttribute(y, hipKernelNodeAttributeCooperative, &value));
    HIP_OK(hipGraphKernelNodeGetAttribute(y, hipKernelNodeAttributeCooperative, &seen));
    CHECK_EQ(seen.cooperative, 1);
    value.priority = -1;
    HIP_OK(hipGraphKernelNodeSetAttribute(x, hipKernelNodeAttributePriority, &value));
    HIP_OK(hipGraphKernelNodeGetAttribute(x, hipKernelNodeAttributePriority, &seen));
    CHECK_EQ(seen.priority, -1);
}

__global__ void say(const u32* data) { printf("%u\n", data[0]); }

CASE(kernels_that_print) {
    Buffer<u32> a(N, zero);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    launch_step(stream, a.dev, 1);
    say<<<1, 1, 0, stream>>>(a.dev);
    launch_step(stream, a.dev, 2);
    hipGraphExec_t exec = instantiate(end_capture(stream));
    check_text(printed_by([&] { run(exec), run(exec); }), "1\n121\n");
}

CASE(cooperative_kernels) {
    if (!attribute(hipDeviceAttributeCooperativeLaunch)) skip("no cooperative launches");
    Buffer<u32> a(64, zero);
    Step digit(a.dev, 3);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipLaunchCooperativeKernel((void*)step, dim3(1), dim3(64), digit.arguments, 0, stream));
    hipGraph_t graph = end_capture(stream);
    run(graph), run(graph);
    a.expect("a", all(33));
    // The node stays cooperative, so a grid that cannot be resident is refused.
    hipGraphNode_t node;
    size_t count = 1;
    HIP_OK(hipGraphGetNodes(graph, &node, &count));
    digit.params.gridDim.x = 1 << 20;
    HIP_OK(hipGraphKernelNodeSetParams(node, digit));
    hipGraphExec_t exec;
    HIP_GIVES(hipErrorCooperativeLaunchTooLarge, hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
}

__global__ void give_up() { __builtin_trap(); }

CASE(a_trap_fails_the_launch) {
    u32 calls = 0;
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    give_up<<<1, 1, 0, stream>>>();
    HIP_OK(hipLaunchHostFunc(stream, count_call, &calls));
    HIP_OK(hipGraphLaunch(instantiate(end_capture(stream)), stream));
    HIP_GIVES(hipErrorLaunchFailure, hipStreamSynchronize(stream));
    CHECK_EQ(calls, 0);
}

CASE(fills) {
    Buffer<u16> a(64, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t node, driver;
    hipMemsetParams params = {a.dev + 1, 2, 3, 16, 0x51234, 5}, seen;
    HIP_OK(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &params));
    HIP_MEMSET_NODE_PARAMS described = {a.dev + 32, 0, 0x00020001, 4, 2, 1};
    HIP_OK(hipDrvGraphAddMemsetNode(&driver, graph, nullptr, 0, &described, nullptr));
    auto wanted = [](u32 rows, u32 line) {
        return [=](u32 i) { return i < 24 && i % 8 >= 1 && i % 8 <= 5 ? rows : i / 4 == 8 ? line + i % 2 : 0; };
    };
    hipGraphExec_t exec = instantiate(graph);
    params.value = 7;
    HIP_OK(hipGraphMemsetNodeSetParams(node, &params));
    HIP_OK(hipGraphMemsetNodeGetParams(node, &seen));
    CHECK(seen.dst == a.dev + 1 && seen.value == 7 && seen.width == 5 && seen.height == 3 && seen.pitch == 16);
    run(exec);
    a.expect("as instantiated", wanted(0x1234, 1));
    run(graph);
    a.expect("set in the graph", wanted(7, 1));
    params.value = 8;
    described.value = 0x00060005;
    HIP_OK(hipGraphExecMemsetNodeSetParams(exec, node, &params));
    params.width = 4;
    HIP_GIVES(hipErrorInvalidValue, hipGraphExecMemsetNodeSetParams(exec, node, &params));
    HIP_OK(later(hipDrvGraphExecMemsetNodeSetParams)(exec, driver, &described, nullptr));
    run(exec);
    a.expect("set in the instance", wanted(8, 5));
}

CASE(linear_copies) {
    Buffer<u32> a(4, zero);
    u32 values[] = {1, 2, 3}, *pinned = coherent<u32>(2);
    hipGraph_t graph = new_graph();
    hipGraphNode_t up, down, across;
    HIP_OK(hipGraphAddMemcpyNode1D(&up, graph, nullptr, 0, a.dev, values, 4, hipMemcpyHostToDevice));
    HIP_OK(hipGraphAddMemcpyNode1D(&down, graph, &up, 1, pinned, a.dev, 8, hipMemcpyDeviceToHost));
    HIP_OK(hipGraphAddMemcpyNode1D(&across, graph, &down, 1, a.host, pinned, 8, hipMemcpyHostToHost));
    HIP_OK(hipGraphMemcpyNodeSetParams1D(up, a.dev, values + 1, 4, hipMemcpyHostToDevice));
    hipGraphExec_t exec = instantiate(graph);
    run(exec);
    CHECK(a[0] == 2 && a[1] == 0);
    HIP_GIVES(hipErrorInvalidValue, hipGraphExecMemcpyNodeSetParams1D(exec, up, values, a.dev, 4, hipMemcpyDeviceToHost));
    HIP_OK(hipGraphExecMemcpyNodeSetParams1D(exec, up, a.dev + 1, values + 2, 4, hipMemcpyHostToDevice));
    run(exec);
    CHECK(a[0] == 2 && a[1] == 3);
    HIP_GIVES(hipErrorInvalidValue, hipGraphMemcpyNodeSetParams1D(up, a.dev, values, 4, hipMemcpyDeviceToDevice));
}

CASE(a_launch_returns_when_it_is_done_with_pageable_memory) {
    Buffer<u32> a(N, zero);
    u32 in[N] = {4}, out[N] = {};
    hipGraph_t graph = new_graph();
    hipGraphNode_t up, down;
    HIP_OK(hipGraphAddMemcpyNode1D(&up, graph, nullptr, 0, a.dev, in, BYTES, hipMemcpyHostToDevice));
    hipGraphNode_t kernel = add_step(graph, a.dev, 2, {up});
    HIP_OK(hipGraphAddMemcpyNode1D(&down, graph, &kernel, 1, out, a.dev, BYTES, hipMemcpyDeviceToHost));
    HIP_OK(hipGraphLaunch(instantiate(graph), new_stream()));
    CHECK(out[0] == 42 && out[N - 1] == 2);
}

__device__ u32 table[4], other_table[4];

CASE(symbol_copies) {
    u32 in[] = {1, 2, 3}, out[4] = {};
    hipGraph_t graph = new_graph();
    hipGraphNode_t to, from;
    constexpr auto up = hipMemcpyHostToDevice, down = hipMemcpyDeviceToHost;
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddMemcpyNodeToSymbol(&to, graph, nullptr, 0, HIP_SYMBOL(table), in, 8, 12, up));
    HIP_GIVES(hipErrorInvalidSymbol, hipGraphAddMemcpyNodeToSymbol(&to, graph, nullptr, 0, out, in, 4, 0, up));
    HIP_OK(hipGraphAddMemcpyNodeToSymbol(&to, graph, nullptr, 0, HIP_SYMBOL(table), in, 4, 0, up));
    HIP_GIVES(hipErrorInvalidValue, hipGraphMemcpyNodeSetParamsToSymbol(to, HIP_SYMBOL(table), other_table, 4, 0, up));
    HIP_OK(hipGraphAddMemcpyNodeFromSymbol(&from, graph, &to, 1, out, HIP_SYMBOL(table), 4, 0, down));
    hipGraphExec_t exec = instantiate(graph);
    run(exec);
    HIP_OK(hipGraphMemcpyNodeSetParamsToSymbol(to, HIP_SYMBOL(table), in + 1, 4, 4, up));
    HIP_OK(hipGraphMemcpyNodeSetParamsFromSymbol(from, out + 1, HIP_SYMBOL(table), 4, 4, down));
    run(graph);
    HIP_OK(hipGraphExecMemcpyNodeSetParamsToSymbol(exec, to, HIP_SYMBOL(table), in + 2, 4, 8, up));
    HIP_OK(hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, from, out + 2, HIP_SYMBOL(table), 8, 4, down));
    run(exec);
    CHECK(out[0] == 1 && out[1] == 2 && out[2] == 2 && out[3] == 3);
}

// A 3 x 2 x 2 box goes from (x, 1, 1) in a volume of 8 x 4 x 4 bytes to a dense one.
CASE(box_copies) {
    Buffer<u8> volume(128, [](u32 i) { return i; });
    u8 out[12];
    auto expect = [&](u32 x) {
        for (u32 i = 0; i < 12; i++) check_element(out[i], 40 + x + i % 3 + i / 3 % 2 * 8 + i / 6 * 32, "box", i);
    };
    hipMemcpy3DParms params = {nullptr, {0, 1, 1}, {volume.dev, 8, 8, 4}, nullptr, {}, {out, 3, 3, 2}, {3, 2, 2}, hipMemcpyDeviceToHost}, seen;
    hipGraph_t graph = new_graph(), other = new_graph();
    hipGraphNode_t node, driver;
    HIP_OK(hipGraphAddMemcpyNode(&node, graph, nullptr, 0, &params));
    hipGraphExec_t exec = instantiate(graph);
    run(exec), expect(0);
    params.srcPos.x = 1;
    HIP_OK(hipGraphMemcpyNodeSetParams(node, &params));
    run(graph), expect(1);
    HIP_OK(hipGraphMemcpyNodeGetParams(node, &seen));
    seen.srcPos.x++;
    HIP_OK(hipGraphExecMemcpyNodeSetParams(exec, node, &seen));
    run(exec), expect(2);
    seen.srcPos.z = 5;
    HIP_GIVES(hipErrorInvalidValue, hipGraphMemcpyNodeSetParams(node, &seen));

    HIP_MEMCPY3D described;
    HIP_OK(later(hipDrvGraphMemcpyNodeGetParams)(node, &described));
    CHECK(described.srcDevice == volume.dev && described.dstHost == out && described.srcXInBytes == 1);
    described.srcXInBytes = 3;
    HIP_OK(hipDrvGraphAddMemcpyNode(&driver, other, nullptr, 0, &described, nullptr));
    run(other), expect(3);
    described.srcXInBytes = 4;
    HIP_OK(later(hipDrvGraphMemcpyNodeSetParams)(driver, &described));
    run(other), expect(4);
    described.srcXInBytes = 5;
    HIP_OK(later(hipDrvGraphExecMemcpyNodeSetParams)(exec, node, &described, nullptr));
    run(exec), expect(5);
}

CASE(array_copies) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    hipChannelFormatDesc format = hipCreateChannelDesc<u32>();
    hipArray_t first, second;
    HIP_OK(hipMallocArray(&first, &format, 16, 16));
    HIP_OK(hipMallocArray(&second, &format, 16, 16));
    u32 in[N];
    Buffer<u32> out(N / 2);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipMemcpy2DToArrayAsync(first, 0, 0, in, 64, 64, 16, hipMemcpyHostToDevice, stream));
    hipMemcpy3DParms across = {first, {4, 0, 0}, {}, second, {}, {}, {8, 16, 1}, hipMemcpyDeviceToDevice}, seen;
    HIP_OK(hipMemcpy3DAsync(&across, stream));
    hipGraph_t graph = end_capture(stream);
    hipGraphNode_t nodes[2], down;
    size_t count = 2;
    HIP_OK(hipGraphGetNodes(graph, nodes, &count));
    HIP_OK(hipGraphMemcpyNodeGetParams(nodes[1], &seen));
    CHECK(seen.srcArray == first && seen.dstArray == second && seen.srcPos.x == 4 && seen.extent.width == 8);
    hipMemcpy3DParms params = {second, {}, {}, nullptr, {}, {out.dev, 32, 32, 16}, {8, 16, 1}, hipMemcpyDeviceToDevice};
    HIP_OK(hipGraphAddMemcpyNode(&down, graph, &nodes[1], 1, &params));
    hipGraphExec_t exec = instantiate(graph);
    for (u32 round = 1; round <= 2; round++) {
        for (u32 i = 0; i < N; i++) in[i] = i * round;
        run(exec);
        out.expect("out", [&](u32 i) { return (i / 8 * 16 + 4 + i % 8) * round; });
    }
}

CASE(host_nodes) {
    u32 *data = coherent<u32>(N), counts[2] = {};
    hipGraph_t graph = new_graph();
    hipGraphNode_t first = add_step(graph, data, 1), node;
    hipHostNodeParams params = {count_call, data}, seen;
    HIP_OK(hipGraphAddHostNode(&node, graph, &first, 1, &params));
    add_step(graph, data, 5, {node});
    hipGraphExec_t exec = instantiate(graph);
    run(exec);
    CHECK(data[0] == 25 && data[1] == 15);
    params.userData = counts;
    HIP_OK(hipGraphHostNodeSetParams(node, &params));
    HIP_OK(hipGraphHostNodeGetParams(node, &seen));
    CHECK(seen.fn == count_call && seen.userData == counts);
    run(graph);
    params.userData = counts + 1;
    HIP_OK(hipGraphExecHostNodeSetParams(exec, node, &params));
    run(exec), run(exec);
    CHECK(counts[0] == 1 && counts[1] == 2);
}

CASE(event_nodes) {
    Buffer<u32> a(N, zero);
    hipEvent_t unused = new_event(), ready = new_event(), start = new_event(), stop = new_event(), seen;
    hipGraph_t graph = new_graph();
    hipGraphNode_t wait, before, after;
    HIP_OK(hipGraphAddEventWaitNode(&wait, graph, nullptr, 0, stop));
    HIP_OK(hipGraphAddEventRecordNode(&before, graph, &wait, 1, unused));
    hipGraphNode_t kernel = add_step(graph, a.dev, 2, {before});
    HIP_OK(hipGraphAddEventRecordNode(&after, graph, &kernel, 1, unused));
    HIP_OK(hipGraphEventRecordNodeSetEvent(before, start));
    HIP_OK(hipGraphEventRecordNodeGetEvent(before, &seen));
    CHECK(seen == start);
    HIP_OK(hipGraphEventWaitNodeSetEvent(wait, unused));
    HIP_OK(hipGraphEventWaitNodeGetEvent(wait, &seen));
    CHECK(seen == unused);
    HIP_GIVES(hipErrorInvalidValue, hipGraphEventWaitNodeSetEvent(before, unused));
    hipGraphExec_t exec = instantiate(graph);
    HIP_OK(hipGraphExecEventWaitNodeSetEvent(exec, wait, ready));
    HIP_OK(hipGraphExecEventRecordNodeSetEvent(exec, after, stop));

    hipStream_t producer = new_stream(), consumer = new_stream();
    Gate gate(producer);
    launch_step(producer, a.dev, 1);
    HIP_OK(hipEventRecord(ready, producer));
    HIP_OK(hipGraphLaunch(exec, new_stream()));
    HIP_OK(hipStreamWaitEvent(consumer, stop, 0));
    launch_step(consumer, a.dev, 3);
    HIP_GIVES(hipErrorNotReady, hipEventQuery(stop));
    gate.open();
    a.expect("in order", all(123));
    float time = -1;
    HIP_OK(hipEventElapsedTime(&time, start, stop));
    CHECK(time >= 0);
}

CASE(captured_event_nodes) {
    hipEvent_t first = new_event(), second = new_event();
    hipStream_t stream = new_stream(), held = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipStreamWaitEvent(stream, first, 1));
    HIP_OK(later(hipEventRecordWithFlags)(second, stream, 1));
    hipGraphExec_t exec = instantiate(end_capture(stream));
    Gate gate(held);
    HIP_OK(later(hipEventRecordWithFlags)(first, held, 0));
    HIP_OK(hipGraphLaunch(exec, stream));
    HIP_GIVES(hipErrorNotReady, hipEventQuery(second));
    gate.open();
    HIP_OK(hipEventSynchronize(second));
}

CASE(nodes_of_any_type) {
    Buffer<u32> a(N);
    hipGraph_t graph = new_graph();
    hipGraphNode_t fill, kernel;
    hipGraphNodeParams params = {hipGraphNodeTypeMemset};
    params.memset = {a.dev, 4, 1, 0, 1, N};
    HIP_OK(hipGraphAddNode(&fill, graph, nullptr, 0, &params));
    Step digit(a.dev, 2);
    params.type = hipGraphNodeTypeKernel;
    params.kernel = digit.params;
    HIP_OK(hipGraphAddNode(&kernel, graph, &fill, 1, &params));
    hipGraphExec_t exec = instantiate(graph);
    run(exec);
    a.expect("added", all(12));
    digit.digit = 3;
    HIP_GIVES(hipErrorInvalidValue, later(hipGraphNodeSetParams)(fill, &params));
    HIP_OK(later(hipGraphNodeSetParams)(kernel, &params));
    run(graph);
    a.expect("set in the graph", all(13));
    digit.digit = 4;
    HIP_OK(later(hipGraphExecNodeSetParams)(exec, kernel, &params));
    run(exec);
    a.expect("set in the instance", all(14));
}

SLOW static u64 graph_memory(hipGraphMemAttributeType attribute) {
    u64 bytes = 1;
    HIP_OK(hipDeviceGetGraphMemAttribute(0, attribute, &bytes));
    return bytes;
}

CASE(memory_nodes) {
    Buffer<u32> a(N, all(4));
    hipGraph_t maker = new_graph(), user = new_graph(), other = new_graph();
    hipGraphNode_t allocate, copy, release;
    hipMemAccessDesc access = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
    hipMemAllocNodeParams params = {pool_properties(), &access, 1, BYTES, nullptr}, seen;
    HIP_OK(hipGraphAddMemAllocNode(&allocate, maker, nullptr, 0, &params));
    HIP_OK(hipGraphMemAllocNodeGetParams(allocate, &seen));
    CHECK(seen.dptr == params.dptr && seen.bytesize == BYTES && seen.accessDescs == &access && seen.accessDescCount == 1);
    u32 *memory = (u32*)params.dptr, *freed;
    HIP_OK(hipGraphAddMemcpyNode1D(&copy, maker, &allocate, 1, memory, a.dev, BYTES, hipMemcpyDefault));
    add_step(maker, memory, 1, {copy});
    HIP_OK(hipGraphAddMemcpyNode1D(&copy, user, nullptr, 0, a.dev, memory, BYTES, hipMemcpyDefault));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddMemFreeNode(&release, user, &copy, 1, a.dev));
    HIP_OK(hipGraphAddMemFreeNode(&release, user, &copy, 1, memory));
    HIP_OK(hipGraphMemFreeNodeGetParams(release, &freed));
    CHECK(freed == memory);
    HIP_OK(later(hipDrvGraphAddMemFreeNode)(&release, other, nullptr, 0, memory));

    hipGraphExec_t exec, second;
    HIP_OK(hipGraphInstantiateWithFlags(&exec, maker, hipGraphInstantiateFlagAutoFreeOnLaunch));
    HIP_GIVES(hipErrorNotSupported, hipGraphInstantiate(&second, maker, nullptr, nullptr, 0));
    CHECK_EQ(graph_memory(hipGraphMemAttrUsedMemCurrent), 0);
    for (u32 way = 0; way < 4; way++) {
        run(exec), run(exec);
        CHECK_EQ(graph_memory(hipGraphMemAttrUsedMemCurrent), BYTES);
        way < 2 ? run(way ? other : user) : way == 2 ? HIP_OK(hipFree(memory)) : HIP_OK(hipFreeAsync(memory, nullptr));
        CHECK_EQ(graph_memory(hipGraphMemAttrUsedMemCurrent), 0);
        HIP_GIVES(hipErrorInvalidValue, hipFree(memory));
    }
    a.expect("passed between graphs", all(41));

    // The allocation outlives its graph.
    run(exec);
    HIP_OK(hipGraphExecDestroy(exec));
    for (hipGraph_t graph : {maker, user, other}) HIP_OK(hipGraphDestroy(graph));
    HIP_OK(hipMemcpy(a.dev, memory, BYTES, hipMemcpyDefault));
    a.expect("kept", all(411));
    HIP_OK(hipFree(memory));
    HIP_OK(hipDeviceGraphMemTrim(0));
    CHECK_EQ(graph_memory(hipGraphMemAttrReservedMemCurrent), 0);
    CHECK(graph_memory(hipGraphMemAttrReservedMemHigh) >= BYTES && graph_memory(hipGraphMemAttrUsedMemHigh) >= BYTES);
    u64 reset = 0;
    HIP_OK(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &reset));
    CHECK_EQ(graph_memory(hipGraphMemAttrUsedMemHigh), 0);
    HIP_GIVES(hipErrorInvalidValue, hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemCurrent, &reset));
}

CASE(captured_allocations_share_memory_only_in_order) {
    Buffer<u32> total(N, zero);
    hipStream_t stream = new_stream(), side = new_stream();
    hipEvent_t event = new_event();
    u32* memory[4];
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipEventRecord(event, stream));
    HIP_OK(hipStreamWaitEvent(side, event, 0));
    for (u32 i = 0; i < 3; i++) {
        HIP_OK(hipMallocAsync(&memory[i], BYTES, stream));
        HIP_OK(hipMemsetD32Async(memory[i], 1 << i, N, stream));
        sum<<<N / 64, 64, 0, stream>>>(total.dev, total.dev, memory[i]);
        HIP_OK(hipFreeAsync(memory[i], stream));
    }
    HIP_OK(hipMallocAsync(&memory[3], BYTES, side));
    HIP_OK(hipFreeAsync(memory[3], side));
    HIP_OK(hipEventRecord(event, side));
    HIP_OK(hipStreamWaitEvent(stream, event, 0));
    hipGraphExec_t exec = instantiate(end_capture(stream));
    CHECK(memory[1] == memory[0] && memory[2] == memory[0] && memory[3] != memory[0]);
    run(exec), run(exec);
    total.expect("total", all(14));
}
