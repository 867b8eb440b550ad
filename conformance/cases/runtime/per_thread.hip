// The _spt variants, for which the null stream is the thread's own.
//
// A blocking stream is held shut throughout. Anything that went to the legacy null stream would wait for it.
#include "../check.h"

struct Held {
    hipStream_t stream = new_stream();
    Gate gate{stream};

    ~Held() {
        gate.open();
        HIP_OK(hipStreamSynchronize(stream));
    }
};

// 64 bytes that both sides see, as 2 slices of 4 rows of 8.
static u8* block() { return coherent<u8>(64); }
static hipPitchedPtr pitched(u8* bytes) { return {bytes, 8, 8, 4}; }
static bool in_box(size_t i, size_t slices) { return i % 8 < 3 && i / 8 % 4 < 2 && i / 32 < slices; }

static u8* counting() {
    u8* bytes = block();
    for (u32 i = 0; i < 64; i++) bytes[i] = i + 1;
    return bytes;
}

template <class F> SLOW static void expect(const char* what, const u8* bytes, F wanted) {
    HIP_OK(hipStreamSynchronize_spt(nullptr));
    for (size_t i = 0; i < 64; i++) check_element(bytes[i], (u8)wanted(i), what, i);
}

CASE(fills) {
    u8* to[] = {block(), block(), block(), block(), block(), block()};
    Held held;
    HIP_OK(hipMemset_spt(to[0], 7, 5));
    HIP_OK(hipMemsetAsync_spt(to[1], 7, 5, nullptr));
    HIP_OK(hipMemset2D_spt(to[2], 8, 7, 3, 2));
    HIP_OK(hipMemset2DAsync_spt(to[3], 8, 7, 3, 2, nullptr));
    HIP_OK(hipMemset3D_spt(pitched(to[4]), 7, {3, 2, 2}));
    HIP_OK(hipMemset3DAsync_spt(pitched(to[5]), 7, {3, 2, 2}, nullptr));
    for (u32 n = 0; n < 6; n++) expect("filled", to[n], [=](size_t i) { return 7 * (n < 2 ? i < 5 : in_box(i, n / 2)); });
}

CASE(copies) {
    u8 *from = counting(), *to[] = {block(), block(), block(), block(), block(), block()};
    hipMemcpy3DParms box = {nullptr, {}, pitched(from), nullptr, {}, pitched(to[4]), {3, 2, 2}, hipMemcpyDefault};
    Held held;
    HIP_OK(hipMemcpy_spt(to[0], from, 5, hipMemcpyDefault));
    HIP_OK(hipMemcpyAsync_spt(to[1], from, 5, hipMemcpyDefault, nullptr));
    HIP_OK(hipMemcpy2D_spt(to[2], 8, from, 8, 3, 2, hipMemcpyDefault));
    HIP_OK(hipMemcpy2DAsync_spt(to[3], 8, from, 8, 3, 2, hipMemcpyDefault, nullptr));
    HIP_OK(hipMemcpy3D_spt(&box));
    box.dstPtr = pitched(to[5]);
    HIP_OK(hipMemcpy3DAsync_spt(&box, nullptr));
    for (u32 n = 0; n < 6; n++)
        expect("copied", to[n], [=](size_t i) { return (i + 1) * (n < 2 ? i < 5 : in_box(i, n / 2)); });
}

CASE(arrays) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    u8 *from = counting(), *to[] = {block(), block(), block()};
    hipArray_t array;
    hipChannelFormatDesc desc = hipCreateChannelDesc<u8>();
    HIP_OK(hipMallocArray(&array, &desc, 8, 8));
    Held held;
    HIP_OK(hipMemcpy2DToArray_spt(array, 0, 0, from, 8, 8, 4, hipMemcpyDefault));
    HIP_OK(hipMemcpy2DToArrayAsync_spt(array, 0, 4, from + 32, 8, 8, 4, hipMemcpyDefault, nullptr));
    HIP_OK(hipMemcpy2DFromArray_spt(to[0], 8, array, 0, 0, 8, 8, hipMemcpyDefault));
    HIP_OK(hipMemcpy2DFromArrayAsync_spt(to[1], 8, array, 0, 0, 8, 8, hipMemcpyDefault, nullptr));
    HIP_OK(hipMemcpyFromArray_spt(to[2], array, 0, 0, 64, hipMemcpyDefault));
    for (u8* bytes : to) expect("texel", bytes, [](size_t i) { return i + 1; });
}

__device__ u8 variable[64];

CASE(symbols) {
    u8 *from = counting(), *to = block();
    const void* symbol = variable;
    HIP_OK(hipMemcpyToSymbol(symbol, to, 64));
    finish();
    Held held;
    HIP_OK(hipMemcpyToSymbol_spt(symbol, from, 32, 0, hipMemcpyHostToDevice));
    HIP_OK(hipMemcpyToSymbolAsync_spt(symbol, from + 32, 32, 32, hipMemcpyHostToDevice, nullptr));
    HIP_OK(hipMemcpyFromSymbol_spt(to + 16, symbol, 48, 16, hipMemcpyDeviceToHost));
    HIP_OK(hipMemcpyFromSymbolAsync_spt(to, symbol, 16, 0, hipMemcpyDeviceToHost, nullptr));
    expect("variable", to, [](size_t i) { return i + 1; });
}

__global__ void add_index(u8* bytes) { bytes[threadIdx.x] += threadIdx.x; }

CASE(launches) {
    u8* to = block();
    void* parameters[] = {&to};
    Held held;
    HIP_OK(hipLaunchKernel_spt((const void*)add_index, 1, 64, parameters, 0, nullptr));
    HIP_OK(hipLaunchCooperativeKernel_spt((const void*)add_index, 1, 64, parameters, 0, nullptr));
    expect("sum", to, [](size_t i) { return 2 * i; });
}

CASE(order_and_queries) {
    static int value;
    unsigned flags = 9;
    int priority = 9;
    hipStream_t other = new_stream(hipStreamNonBlocking);
    hipEvent_t before = new_event(), after = new_event();
    Held held;
    HIP_OK(hipStreamGetFlags_spt(nullptr, &flags));
    HIP_OK(hipStreamGetPriority_spt(nullptr, &priority));
    CHECK(flags == hipStreamDefault && priority == 0);
    HIP_OK(hipStreamQuery_spt(nullptr));

    Gate gate(other);
    HIP_OK(hipEventRecord(before, other));
    HIP_OK(hipStreamWaitEvent_spt(nullptr, before, 0));
    HIP_OK(hipLaunchHostFunc_spt(nullptr, [](void*) { value = 3; }, nullptr));
    HIP_OK(hipStreamAddCallback_spt(nullptr, [](hipStream_t, hipError_t, void*) { value *= 5; }, nullptr, 0));
    HIP_OK(hipEventRecord_spt(after, nullptr));
    HIP_GIVES(hipErrorNotReady, hipStreamQuery_spt(nullptr));
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(hipStreamPerThread));
    HIP_GIVES(hipErrorNotReady, hipEventQuery(after));
    gate.open();
    HIP_OK(hipEventSynchronize(after));
    CHECK_EQ(value, 15);
}

// The legacy null stream cannot capture at all.
CASE(capture) {
    u8* to = block();
    hipStreamCaptureStatus status[3] = {};
    unsigned long long ids[2] = {1, 2};
    hipGraph_t growing, graph;
    hipGraphExec_t exec;
    const hipGraphNode_t* ends;
    size_t count = 0;
    HIP_OK(hipStreamBeginCapture_spt(nullptr, hipStreamCaptureModeGlobal));
    HIP_OK(hipMemsetAsync_spt(to, 7, 5, nullptr));
    HIP_OK(hipStreamIsCapturing_spt(nullptr, &status[0]));
    HIP_OK(hipStreamGetCaptureInfo_spt(nullptr, &status[1], &ids[0]));
    HIP_OK(hipStreamGetCaptureInfo_v2_spt(nullptr, &status[2], &ids[1], &growing, &ends, &count));
    HIP_OK(hipStreamEndCapture_spt(nullptr, &graph));
    for (hipStreamCaptureStatus each : status) CHECK_EQ(each, hipStreamCaptureStatusActive);
    CHECK(ids[0] == ids[1] && growing == graph && count == 1);
    expect("before the launch", to, zero);
    HIP_OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    Held held;
    HIP_OK(hipGraphLaunch_spt(exec, nullptr));
    expect("filled", to, [](size_t i) { return 7 * (i < 5); });
}
