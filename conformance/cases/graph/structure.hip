// Building graphs by hand: nodes, edges, clones, child graphs, user objects and the DOT text.
#include "graph.h"

CASE(edges_order_the_nodes) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t third = add_step(graph, a.dev, 3), second = add_step(graph, a.dev, 2), empty;
    hipGraphNode_t first = add_step(graph, a.dev, 1);
    HIP_OK(hipGraphAddEmptyNode(&empty, graph, &first, 1));
    hipGraphNode_t from[] = {empty, second}, to[] = {second, third}, list[6], other[6];
    HIP_OK(hipGraphAddDependencies(graph, from, to, 2));
    run(graph);
    a.expect("in order", all(123));

    size_t count = 6;
    HIP_OK(hipGraphGetNodes(graph, list, &count));
    CHECK(count == 4 && list[0] == first && list[3] == third && !list[4] && !list[5]);
    HIP_OK(hipGraphGetRootNodes(graph, list, &count));
    CHECK(count == 1 && list[0] == first);
    HIP_OK(hipGraphNodeGetDependencies(second, list, &count));
    CHECK(count == 1 && list[0] == empty);
    HIP_OK(hipGraphNodeGetDependentNodes(second, list, &count));
    CHECK(count == 1 && list[0] == third);

    HIP_OK(hipGraphDestroyNode(empty));
    HIP_OK(hipGraphRemoveDependencies(graph, &second, &third, 1));
    HIP_OK(hipGraphAddDependencies(graph, &third, &second, 1));
    count = 6;
    HIP_OK(hipGraphGetEdges(graph, list, other, &count));
    CHECK(count == 1 && list[0] == third && other[0] == second && !list[1] && !other[1]);
    HIP_OK(hipGraphAddDependencies(graph, &second, &first, 1));
    run(graph);
    a.expect("reversed", all(123321));
}

CASE(wrong_calls_change_nothing) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph(), other = new_graph();
    hipGraphNode_t x = add_step(graph, a.dev, 1), y = add_step(graph, a.dev, 2), z = add_step(other, a.dev, 3), node;
    hipGraphNode_t twice[] = {x, x}, targets[] = {y, z}, same[] = {y, y};
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddEmptyNode(&node, graph, twice, 2));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddEmptyNode(&node, graph, &z, 1));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddEmptyNode(&node, graph, nullptr, 1));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddEmptyNode(nullptr, graph, nullptr, 0));
    for (size_t count : {(size_t)1 << 31, (size_t)1 << 50, SIZE_MAX}) {
        HIP_GIVES(hipErrorInvalidValue, hipGraphAddEmptyNode(&node, graph, &x, count));
        HIP_GIVES(hipErrorInvalidValue, hipGraphAddDependencies(graph, &x, &y, count));
        HIP_GIVES(hipErrorInvalidValue, hipGraphGetNodes(graph, twice, &count));
    }
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddDependencies(graph, twice, targets, 2));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddDependencies(graph, twice, same, 2));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddDependencies(graph, &x, &x, 1));
    HIP_GIVES(hipErrorInvalidValue, hipGraphRemoveDependencies(graph, &x, &y, 1));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, a.dev, a.host, 2 * BYTES, hipMemcpyDefault));
    hipMemsetParams fill = {a.dev, 3, 1, 0, 0, 1};
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
    fill.elementSize = 4;
    HIP_GIVES(hipErrorInvalidValue, hipGraphMemsetNodeSetParams(x, &fill));
    Step missing(a.dev, 1);
    missing.params.kernelParams = nullptr;
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddKernelNode(&node, graph, nullptr, 0, missing));
    CHECK(node_count(graph) == 2 && edge_count(graph) == 0);

    hipGraphExec_t exec;
    HIP_OK(hipGraphAddDependencies(graph, &x, &y, 1));
    HIP_OK(hipGraphAddDependencies(graph, &y, &x, 1));
    HIP_GIVES(hipErrorInvalidValue, hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    HIP_OK(hipGraphDestroy(graph));
    HIP_GIVES(hipErrorIllegalState, hipGraphDestroy(graph));
    HIP_GIVES(hipErrorInvalidValue, hipGraphDestroyNode(x));
}

// Branches of many lengths, with copies and kernels side by side, meet in one node.
CASE(wide_graph) {
    constexpr u32 branches = 12;
    Buffer<u32> a(N * branches, zero), b(N * branches);
    hipGraph_t graph = new_graph();
    hipGraphNode_t ends[branches], join;
    for (u32 i = 0; i < branches; i++) {
        hipGraphNode_t last = add_step(graph, a.dev + N * i, 1);
        for (u32 k = 0; k < i % 4; k++) last = add_step(graph, a.dev + N * i, 2 + k, {last});
        HIP_OK(hipGraphAddMemcpyNode1D(&ends[i], graph, &last, 1, b.dev + N * i, a.dev + N * i, BYTES, hipMemcpyDeviceToDevice));
    }
    HIP_OK(hipGraphAddMemcpyNode1D(&join, graph, ends, branches, a.host, b.dev, a.bytes(), hipMemcpyDeviceToHost));
    run(graph);
    const u32 wanted[] = {1, 12, 123, 1234};
    for (u32 i = 0; i < a.size; i++) check_element(a[i], wanted[i / N % 4], "a", i);
}

// With one device, both ends are on it.
CASE(nodes_on_the_first_and_the_last_device) {
    int devices;
    HIP_OK(hipGetDeviceCount(&devices));
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t node = add_step(graph, a.dev, 1), there, back;
    u32* remote;
    HIP_OK(hipSetDevice(devices - 1));
    HIP_OK(hipMalloc(&remote, BYTES));
    hipStream_t stream = new_stream();
    HIP_OK(hipGraphAddMemcpyNode1D(&there, graph, &node, 1, remote, a.dev, BYTES, hipMemcpyDefault));
    node = add_step(graph, remote, 2, {there});
    HIP_OK(hipGraphAddMemcpyNode1D(&back, graph, &node, 1, a.dev, remote, BYTES, hipMemcpyDefault));
    HIP_OK(hipSetDevice(0));
    add_step(graph, a.dev, 3, {back});
    hipGraphExec_t exec = instantiate(graph);
    HIP_OK(hipGraphLaunch(exec, nullptr));
    HIP_OK(hipGraphLaunch(exec, stream));
    HIP_OK(hipStreamSynchronize(stream));
    a.expect("a", all(123123));
}

CASE(clones_and_children) {
    Buffer<u32> a(N, zero);
    hipGraph_t inner = new_graph(), outer = new_graph(), clone, embedded;
    hipGraphNode_t two = add_step(inner, a.dev, 2), first = add_step(outer, a.dev, 1), child, copy;
    add_step(inner, a.dev, 3, {two});
    HIP_OK(hipGraphAddChildGraphNode(&child, outer, &first, 1, inner));
    add_step(outer, a.dev, 4, {child});
    HIP_OK(hipGraphKernelNodeSetParams(two, Step(a.dev, 9)));
    HIP_OK(hipGraphClone(&clone, outer));
    hipGraphExec_t exec = instantiate(outer);
    run(exec);
    a.expect("the child is a snapshot", all(1234));
    HIP_OK(hipGraphExecChildGraphNodeSetParams(exec, child, inner));
    run(exec);
    a.expect("replaced", all(12341934));
    HIP_GIVES(hipErrorUnknown, hipGraphExecChildGraphNodeSetParams(exec, child, new_graph()));

    HIP_GIVES(hipErrorInvalidValue, hipGraphNodeFindInClone(&copy, two, clone));
    HIP_OK(hipGraphNodeFindInClone(&copy, child, clone));
    HIP_OK(hipGraphDestroy(outer));
    HIP_OK(hipGraphChildGraphNodeGetGraph(copy, &embedded));
    size_t count = 1;
    HIP_OK(hipGraphGetRootNodes(embedded, &copy, &count));
    HIP_OK(hipGraphKernelNodeSetParams(copy, Step(a.dev, 7)));
    HIP_OK(hipMemset(a.dev, 0, BYTES));
    run(clone);
    a.expect("the clone's own child", all(1734));
}

CASE(user_objects) {
    static u32 destroyed;
    auto create = [](u32 references) {
        hipUserObject_t object;
        HIP_OK(hipUserObjectCreate(&object, &destroyed, count_call, references, hipUserObjectNoDestructorSync));
        return object;
    };
    hipUserObject_t object = create(2);
    HIP_OK(hipUserObjectRetain(object, 2));
    HIP_OK(hipUserObjectRelease(object, 3));
    CHECK_EQ(destroyed, 0);
    HIP_GIVES(hipErrorInvalidValue, hipUserObjectRelease(object, 0));
    hipGraph_t graph = new_graph(), clone;
    HIP_OK(hipGraphRetainUserObject(graph, object, 2, 0));
    HIP_OK(hipUserObjectRelease(object, 1));
    HIP_OK(hipGraphReleaseUserObject(graph, object, 1));
    CHECK_EQ(destroyed, 0);
    HIP_OK(hipGraphReleaseUserObject(graph, object, 1));
    CHECK_EQ(destroyed, 1);

    // A clone, an instance and a launch in flight each keep the object.
    Buffer<u32> a(N, zero);
    add_step(graph, a.dev, 1);
    HIP_OK(hipGraphRetainUserObject(graph, create(1), 1, hipGraphUserObjectMove));
    HIP_OK(hipGraphClone(&clone, graph));
    HIP_OK(hipGraphDestroy(graph));
    hipGraphExec_t exec = instantiate(clone);
    HIP_OK(hipGraphDestroy(clone));
    hipStream_t stream = new_stream();
    Gate gate(stream);
    HIP_OK(hipGraphLaunch(exec, stream));
    HIP_OK(hipGraphExecDestroy(exec));
    sleep_ms(20);
    CHECK_EQ(destroyed, 1);
    gate.open();
    a.expect("the launch ran", all(1));
    for (u32 i = 0; i < 2000 && __atomic_load_n(&destroyed, __ATOMIC_ACQUIRE) < 2; i++) sleep_ms(5);
    CHECK_EQ(destroyed, 2);
}

SLOW static u32 occurrences(const char* path, const char* word) {
    static char text[8192];
    FILE* file = fopen(path, "r");
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    u32 count = 0;
    for (char* at = text; (at = strstr(at, word)); at++) count++;
    return count;
}

CASE(dot_text) {
    Buffer<u32> a(N);
    hipGraph_t graph = new_graph(), inner = new_graph();
    add_step(inner, a.dev, 1);
    hipGraphNode_t nodes[2] = {add_step(graph, a.dev, 1)}, child;
    HIP_OK(hipGraphAddMemcpyNode1D(&nodes[1], graph, nodes, 1, a.host, a.dev, 4, hipMemcpyDeviceToHost));
    HIP_OK(hipGraphAddChildGraphNode(&child, graph, nodes, 2, inner));
    HIP_OK(hipGraphDebugDotPrint(graph, "graph.dot", 0));
    CHECK_EQ(occurrences("graph.dot", "digraph"), 1);
    CHECK_EQ(occurrences("graph.dot", "->"), 3);
    CHECK_EQ(occurrences("graph.dot", "step"), 2);
    CHECK_EQ(occurrences("graph.dot", "DtoH"), 1);
    char address[32];
    snprintf(address, sizeof address, "%p", a.dev);
    CHECK_EQ(occurrences("graph.dot", address), 0);
    HIP_OK(hipGraphDebugDotPrint(graph, "graph.dot", hipGraphDebugDotFlagsMemcpyNodeParams));
    CHECK_EQ(occurrences("graph.dot", address), 1);
    HIP_GIVES(hipErrorOperatingSystem, hipGraphDebugDotPrint(graph, "no/such/folder.dot", 0));
}

CASE(instantiate_forms) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph();
    add_step(graph, a.dev, 1);
    hipGraphExec_t exec;
    unsigned long long flags;
    HIP_GIVES(hipErrorInvalidValue, hipGraphInstantiateWithFlags(&exec, graph, 16));
    HIP_OK(hipGraphInstantiateWithFlags(&exec, graph, hipGraphInstantiateFlagUseNodePriority));
    HIP_OK(later(hipGraphExecGetFlags)(exec, &flags));
    CHECK_EQ(flags, hipGraphInstantiateFlagUseNodePriority);
    HIP_OK(hipGraphUpload(exec, nullptr));
    a.expect("an upload runs nothing", zero);
    run(exec);
    hipGraphInstantiateParams params = {nullptr, 16, hipGraphInstantiateSuccess, new_stream()};
    HIP_GIVES(hipErrorInvalidValue, hipGraphInstantiateWithParams(&exec, graph, &params));
    CHECK_EQ(params.result_out, hipGraphInstantiateError);
    params.flags = hipGraphInstantiateFlagUpload;
    hipGraphInstantiateParams stale = {nullptr, params.flags, hipGraphInstantiateSuccess, (hipStream_t)&params};
    HIP_GIVES(hipErrorInvalidValue, hipGraphInstantiateWithParams(&exec, nullptr, &stale));
    HIP_OK(hipGraphInstantiateWithParams(&exec, graph, &params));
    CHECK_EQ(params.result_out, hipGraphInstantiateSuccess);
    run(exec);
    a.expect("both ran", all(11));
}

CASE(launches_of_one_instance_do_not_overlap) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph();
    hipGraphNode_t node = add_step(graph, a.dev, 1);
    hipGraphExec_t exec = instantiate(graph);
    hipStream_t first = new_stream(hipStreamNonBlocking), second = new_stream(hipStreamNonBlocking);
    Gate gate(first);
    HIP_OK(hipGraphLaunch(exec, first));
    // The update spares the launch in flight.
    HIP_OK(hipGraphExecKernelNodeSetParams(exec, node, Step(a.dev, 2)));
    for (u32 i = 0; i < 3; i++) HIP_OK(hipGraphLaunch(exec, second));
    launch_step(second, a.dev, 3);
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(second));
    HIP_OK(hipGraphExecDestroy(exec));
    gate.open();
    a.expect("in order", all(12223));
}

SLOW static hipGraphExecUpdateResult update(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t blamed = nullptr) {
    hipGraphNode_t node;
    hipGraphExecUpdateResult result;
    hipError_t status = hipGraphExecUpdate(exec, graph, &node, &result);
    CHECK_EQ(status, result == hipGraphExecUpdateSuccess ? hipSuccess : hipErrorGraphExecUpdateFailure);
    CHECK(node == blamed);
    (void)hipGetLastError();
    return result;
}

CASE(whole_update_and_disabling) {
    Buffer<u32> a(N, zero);
    hipGraph_t graph = new_graph(), next = new_graph(), wrong = new_graph();
    hipGraphNode_t first = add_step(graph, a.dev, 1), second = add_step(graph, a.dev, 2, {first}), node;
    add_step(graph, a.dev, 3, {second});
    hipGraphExec_t exec = instantiate(graph);
    unsigned enabled;
    HIP_OK(hipGraphNodeSetEnabled(exec, second, 0));
    run(exec);

    hipGraphNode_t last = add_step(wrong, a.dev, 9, {add_step(wrong, a.dev, 9)});
    CHECK_EQ(update(exec, wrong), hipGraphExecUpdateErrorTopologyChanged);
    HIP_OK(hipGraphAddEmptyNode(&node, wrong, &last, 1));
    CHECK_EQ(update(exec, wrong, node), hipGraphExecUpdateErrorNodeTypeChanged);
    HIP_OK(hipGraphDestroyNode(node));
    node = add_step(wrong, a.dev, 9);
    CHECK_EQ(update(exec, wrong, node), hipGraphExecUpdateErrorTopologyChanged);
    HIP_GIVES(hipErrorInvalidValue, hipGraphNodeSetEnabled(exec, node, 0));
    run(exec);
    a.expect("failed updates change nothing", all(1313));

    add_step(next, a.dev, 6, {add_step(next, a.dev, 5, {add_step(next, a.dev, 4)})});
    CHECK_EQ(update(exec, next), hipGraphExecUpdateSuccess);
    HIP_OK(hipGraphNodeGetEnabled(exec, second, &enabled));
    CHECK_EQ(enabled, 0);
    run(exec);
    HIP_OK(hipGraphNodeSetEnabled(exec, second, 1));
    run(exec);
    a.expect("updated", all(131346456));
}
