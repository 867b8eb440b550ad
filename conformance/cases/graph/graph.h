// What the cases of graphs and pools share.
#pragma once

#include "../check.h"

// The functions that ROCm 6.2's headers lack. `later(name)` looks one up, and skips the case if the runtime lacks it too.
namespace types {
using hipDrvGraphAddMemFreeNode = hipError_t(hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, void*);
using hipDrvGraphExecMemcpyNodeSetParams = hipError_t(hipGraphExec_t, hipGraphNode_t, const HIP_MEMCPY3D*, hipCtx_t);
using hipDrvGraphExecMemsetNodeSetParams = hipError_t(hipGraphExec_t, hipGraphNode_t, const HIP_MEMSET_NODE_PARAMS*, hipCtx_t);
using hipDrvGraphMemcpyNodeGetParams = hipError_t(hipGraphNode_t, HIP_MEMCPY3D*);
using hipDrvGraphMemcpyNodeSetParams = hipError_t(hipGraphNode_t, const HIP_MEMCPY3D*);
using hipEventRecordWithFlags = hipError_t(hipEvent_t, hipStream_t, unsigned);
using hipGraphExecGetFlags = hipError_t(hipGraphExec_t, unsigned long long*);
using hipGraphExecNodeSetParams = hipError_t(hipGraphExec_t, hipGraphNode_t, hipGraphNodeParams*);
using hipGraphNodeSetParams = hipError_t(hipGraphNode_t, hipGraphNodeParams*);
}
#define later(name) ((types::name*)look_up(#name))

SLOW inline void* look_up(const char* name) {
    void* function = nullptr;
    if (hipGetProcAddress(name, &function, 604, 0, nullptr) != hipSuccess || !function) skip(name);
    return function;
}

constexpr u32 N = 256;
constexpr size_t BYTES = N * sizeof(u32);

// Steps do not commute, so the result shows their order.
__global__ void step(u32* data, u32 digit) { data[global_id()] = data[global_id()] * 10 + digit; }
__global__ void sum(u32* out, const u32* a, const u32* b) { out[global_id()] = a[global_id()] + b[global_id()]; }

inline auto all(u32 value) {
    return [value](size_t) { return value; };
}

SLOW inline hipGraph_t new_graph() {
    hipGraph_t graph;
    HIP_OK(hipGraphCreate(&graph, 0));
    return graph;
}

SLOW inline hipGraphExec_t instantiate(hipGraph_t graph) {
    hipGraphExec_t exec;
    HIP_OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    return exec;
}

SLOW inline void run(hipGraphExec_t exec) {
    HIP_OK(hipGraphLaunch(exec, nullptr));
    finish();
}

SLOW inline void run(hipGraph_t graph) {
    hipGraphExec_t exec = instantiate(graph);
    run(exec);
    HIP_OK(hipGraphExecDestroy(exec));
}

SLOW inline hipGraph_t end_capture(hipStream_t stream) {
    hipGraph_t graph;
    HIP_OK(hipStreamEndCapture(stream, &graph));
    return graph;
}

SLOW inline size_t node_count(hipGraph_t graph) {
    size_t count = 99;
    HIP_OK(hipGraphGetNodes(graph, nullptr, &count));
    return count;
}

SLOW inline size_t edge_count(hipGraph_t graph) {
    size_t count = 99;
    HIP_OK(hipGraphGetEdges(graph, nullptr, nullptr, &count));
    return count;
}

SLOW inline hipGraphNodeType type_of(hipGraphNode_t node) {
    hipGraphNodeType type;
    HIP_OK(hipGraphNodeGetType(node, &type));
    return type;
}

// The parameters of one launch of `step`.
struct Step {
    u32* data;
    u32 digit;
    void* arguments[2] = {&data, &digit};
    hipKernelNodeParams params = {dim3(64), nullptr, (void*)step, dim3(N / 64), arguments, 0};

    Step(u32* data, u32 digit) : data(data), digit(digit) {}
    operator hipKernelNodeParams*() { return &params; }
};

SLOW inline hipGraphNode_t add_step(hipGraph_t graph, u32* data, u32 digit, std::initializer_list<hipGraphNode_t> after = {}) {
    hipGraphNode_t node;
    HIP_OK(hipGraphAddKernelNode(&node, graph, after.begin(), after.size(), Step(data, digit)));
    return node;
}

SLOW inline void launch_step(hipStream_t stream, u32* data, u32 digit) { step<<<N / 64, 64, 0, stream>>>(data, digit); }

inline void count_call(void* counter) { ++*(u32*)counter; }

inline hipMemPoolProps pool_properties() {
    hipMemPoolProps properties = {};
    properties.allocType = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, 0};
    return properties;
}
