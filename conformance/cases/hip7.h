// The types and functions of HIP 7.1 that ROCm 6.2's headers lack, for `later`.
#pragma once

#include "graph/graph.h"

enum { wait_value_32 = 1, write_value_32, flush_remote_writes, wait_value_64, write_value_64 };
constexpr int node_type_batch = 14, attribute_policy = 3, policy_auto = 1, policy_yield = 3;

struct MemOp {
    int operation;
    void* address;
    u64 value;
    unsigned flags = 0;
    u64 pad[2] = {};
};

struct BatchParams {
    hipCtx_t context;
    unsigned count;
    MemOp* operations;
    unsigned flags = 0;
};

struct LaunchAttribute {
    int id;
    alignas(8) int value[16];
};

struct LaunchConfig {
    dim3 grid, block;
    size_t shared;
    hipStream_t stream;
    LaunchAttribute* attributes;
    unsigned count;
};

struct DriverLaunchConfig {
    unsigned grid[3], block[3], shared;
    hipStream_t stream;
    LaunchAttribute* attributes;
    unsigned count;
};

namespace types {
using hipDrvLaunchKernelEx = hipError_t(const DriverLaunchConfig*, hipFunction_t, void**, void**);
using hipGetDriverEntryPoint = hipError_t(const char*, void**, u64, int*);
using hipGetDriverEntryPoint_spt = hipGetDriverEntryPoint;
using hipGraphAddBatchMemOpNode = hipError_t(hipGraphNode_t*, hipGraph_t, const hipGraphNode_t*, size_t, const BatchParams*);
using hipGraphBatchMemOpNodeGetParams = hipError_t(hipGraphNode_t, BatchParams*);
using hipGraphBatchMemOpNodeSetParams = hipError_t(hipGraphNode_t, BatchParams*);
using hipGraphExecBatchMemOpNodeSetParams = hipError_t(hipGraphExec_t, hipGraphNode_t, const BatchParams*);
using hipLaunchKernelExC = hipError_t(const LaunchConfig*, const void*, void**);
using hipLibraryGetKernel = hipError_t(void**, void*, const char*);
using hipLibraryGetKernelCount = hipError_t(unsigned*, void*);
using hipLibraryLoadData = hipError_t(void**, const void*, void*, void**, unsigned, void*, void**, unsigned);
using hipLibraryLoadFromFile = hipLibraryLoadData;
using hipLibraryUnload = hipError_t(void*);
using hipModuleGetFunctionCount = hipError_t(unsigned*, hipModule_t);
using hipModuleLoadFatBinary = hipError_t(hipModule_t*, const void*);
using hipStreamBatchMemOp = hipError_t(hipStream_t, unsigned, MemOp*, unsigned);
using hipStreamGetAttribute = hipError_t(hipStream_t, int, void*);
using hipStreamGetId = hipError_t(hipStream_t, u64*);
using hipStreamSetAttribute = hipError_t(hipStream_t, int, const void*);
}
