// The older, driver-style and otherwise rarer forms of common calls.
// module: modules.module.hip
#include "../by_name.h"

#include <hip/hip_deprecated.h>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

// Exports that the headers of HIP 6 hide behind macros, or no longer declare.
hipError_t old_properties(hipDeviceProp_tR0000*, int) asm("hipGetDeviceProperties");
hipError_t numbered_properties(hipDeviceProp_tR0000*, int) asm("hipGetDevicePropertiesR0000");
hipError_t old_choice(int*, const hipDeviceProp_tR0000*) asm("hipChooseDevice");
hipError_t numbered_choice(int*, const hipDeviceProp_tR0000*) asm("hipChooseDeviceR0000");
u16 to_half(float) asm("__gnu_f2h_ieee");
float from_half(u16) asm("__gnu_h2f_ieee");

CASE(device_structs_of_hip_5) {
    hipDeviceProp_t now;
    hipDeviceProp_tR0000 old[2] = {};
    int chosen[2] = {-1, -1};
    hipDevice_t device = -1;
    HIP_OK(hipDeviceGet(&device, 0));
    CHECK_EQ(device, 0);
    HIP_OK(hipGetDeviceProperties(&now, device));
    HIP_OK(old_properties(&old[0], device));
    HIP_OK(numbered_properties(&old[1], device));
    for (auto& each : old) {
        CHECK(!strcmp(each.name, now.name) && !strcmp(each.gcnArchName, now.gcnArchName));
        CHECK(each.totalGlobalMem == now.totalGlobalMem && each.multiProcessorCount == now.multiProcessorCount);
    }
    HIP_OK(old_choice(&chosen[0], old));
    HIP_OK(numbered_choice(&chosen[1], old));
    CHECK(chosen[0] == device && chosen[1] == device);
}

CASE(choosing_a_device) {
    hipDeviceProp_t wanted = {};
    int chosen = -1;
    HIP_OK(hipChooseDevice(&chosen, &wanted));
    CHECK_EQ(chosen, 0);
    // A device that is as good in every way as the last one may come before it.
    int count;
    hipDeviceProp_t found;
    HIP_OK(hipGetDeviceCount(&count));
    HIP_OK(hipGetDeviceProperties(&wanted, count - 1));
    HIP_OK(hipChooseDevice(&chosen, &wanted));
    HIP_OK(hipGetDeviceProperties(&found, chosen));
    CHECK(found.totalGlobalMem >= wanted.totalGlobalMem && found.multiProcessorCount >= wanted.multiProcessorCount);
    HIP_GIVES(hipErrorInvalidValue, hipChooseDevice(nullptr, &wanted));
    HIP_GIVES(hipErrorInvalidValue, hipChooseDevice(&chosen, nullptr));
}

CASE(the_widest_linear_texture) {
    const char* widest = "hipDeviceGetTexture1DLinearMaxWidth";
    size_t width = 1;
    hipChannelFormatDesc desc = hipCreateChannelDesc<float>(), none = {};
    HIP_OK(call_by_name(widest, &width, &desc, 0));
    CHECK_EQ(width, attribute(hipDeviceAttributeMaxTexture1DLinear));
    HIP_GIVES(hipErrorInvalidValue, call_by_name(widest, &width, &none, 0));
    HIP_GIVES(hipErrorInvalidDevice, call_by_name(widest, &width, &desc, -1));
}

CASE(half_conversions) {
    CHECK_EQ(to_half(-2.5f), 0xc100);
    CHECK_EQ(from_half(0x7bff), 65504.0f);
}

CASE(error_queries) {
    const char *name, *text;
    HIP_OK(hipDrvGetErrorName(hipErrorOutOfMemory, &name));
    HIP_OK(hipDrvGetErrorString(hipErrorOutOfMemory, &text));
    CHECK(!strcmp(name, "hipErrorOutOfMemory") && !strcmp(text, "out of memory"));
    CHECK(!strcmp(hipGetErrorName(hipErrorOutOfMemory), name) && !strcmp(hipGetErrorString(hipErrorOutOfMemory), text));
    CHECK_EQ(hipSetDevice(-1), hipErrorInvalidDevice);
    CHECK_EQ(hipExtGetLastError(), hipErrorInvalidDevice);
    CHECK_EQ(hipExtGetLastError(), hipSuccess);
}

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

CASE(the_launch_of_hip_5_2) {
    Buffer<int> out(8);
    size_t size = sizeof out.dev;
    void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &out.dev, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    dim3 grid = 1, block = 8;
    // It returns nothing.
    (void)call_by_name("_ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv", number, &grid, &block, 0u,
                       hipStream_t{}, extra);
    out.expect("number", [](size_t i) { return i; });
}

// AMD's devices have fixed caches and banks, so a preference changes neither what is reported nor any result.
CASE(cache_preferences) {
    hipFuncCache_t cache = hipFuncCachePreferEqual;
    hipSharedMemConfig banks = hipSharedMemBankSizeDefault;
    HIP_OK(hipDeviceSetCacheConfig(hipFuncCachePreferShared));
    HIP_OK(hipDeviceSetSharedMemConfig(hipSharedMemBankSizeEightByte));
    HIP_OK(hipFuncSetCacheConfig((const void*)number, hipFuncCachePreferL1));
    HIP_OK(hipFuncSetSharedMemConfig((const void*)number, hipSharedMemBankSizeEightByte));
    HIP_OK(hipDeviceGetCacheConfig(&cache));
    HIP_OK(hipDeviceGetSharedMemConfig(&banks));
    CHECK(cache == hipFuncCachePreferNone && banks == hipSharedMemBankSizeFourByte);
    Buffer<int> out(8);
    number<<<1, 8>>>(out.dev);
    out.expect("number", [](size_t i) { return i; });
}

CASE(pinned_memory) {
    void* memory[3];
    unsigned flags = 0;
    HIP_OK(hipHostAlloc(&memory[0], 32, hipHostMallocMapped | hipHostMallocPortable));
    HIP_OK(hipMallocHost(&memory[1], 32));
    HIP_OK(hipMemAllocHost(&memory[2], 32));
    HIP_OK(hipHostGetFlags(&flags, memory[0]));
    CHECK_EQ(flags, hipHostMallocMapped | hipHostMallocPortable);
    for (void* each : memory) {
        number<<<1, 8>>>((int*)each);
        finish();
        CHECK_EQ(((int*)each)[7], 7);
        HIP_OK(hipFreeHost(each));
        HIP_GIVES(hipErrorInvalidValue, hipHostGetFlags(&flags, each));
    }
}

CASE(pitched_memory) {
    hipPitchedPtr box;
    hipDeviceptr_t rows, base;
    size_t pitch, size;
    HIP_OK(hipMalloc3D(&box, {100, 3, 2}));
    HIP_OK(hipMemGetAddressRange(&base, &size, box.ptr));
    CHECK(box.xsize == 100 && box.ysize == 3 && box.pitch >= 100 && size >= 6 * box.pitch);
    HIP_OK(hipMemAllocPitch(&rows, &pitch, 100, 3, 4));
    CHECK(pitch >= 100 && pitch % attribute(hipDeviceAttributeTexturePitchAlignment) == 0);

    hipPointer_attribute names[] = {HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE};
    unsigned type = 0;
    void* places[] = {&base, &type};
    HIP_OK(hipDrvPointerGetAttributes(2, names, places, (char*)rows + 2 * pitch + 99));
    CHECK(base == rows && type == hipMemoryTypeDevice);
}

CASE(copies_on_a_stream) {
    Buffer<u8> first(16), second(16);
    u8 *from = coherent<u8>(16), *to = coherent<u8>(16), last[16];
    for (u32 i = 0; i < 16; i++) from[i] = i;
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    hipDevice_t device = -1;
    HIP_OK(hipStreamGetDevice(stream, &device));
    CHECK(device == 0 && hipGetStreamDeviceId(stream) == 0);
    Gate gate(stream);
    HIP_OK(hipMemcpyHtoDAsync(first.dev, from, 16, stream));
    HIP_OK(hipMemsetD8Async(first.dev + 13, 99, 3, stream));
    HIP_OK(hipMemcpyDtoDAsync(second.dev, first.dev, 16, stream));
    HIP_OK(hipMemcpyDtoHAsync(to, second.dev, 16, stream));
    CHECK_EQ(to[1], 0);
    gate.open();
    HIP_OK(hipMemcpyWithStream(last, second.dev, 16, hipMemcpyDeviceToHost, stream));
    for (u32 i = 0; i < 16; i++) CHECK(to[i] == (i < 13 ? i : 99) && last[i] == to[i]);
}

CASE(a_captured_copy_with_a_stream_does_not_wait) {
    Buffer<u32> from(4, [](u32 i) { return i + 1; }), to(4, zero);
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    hipGraph_t graph;
    hipGraphExec_t instance;
    Gate gate(stream);
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipMemcpyWithStream(to.dev, from.dev, 16, hipMemcpyDeviceToDevice, stream));
    HIP_OK(hipStreamEndCapture(stream, &graph));
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(stream));
    gate.open();
    HIP_OK(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
    HIP_OK(hipGraphLaunch(instance, stream));
    HIP_OK(hipStreamSynchronize(stream));
    to.expect("copy", [](u32 i) { return i + 1; });
}

// Allocations lie side by side, so such a position often names the next one.
CASE(a_position_past_its_allocation_is_refused) {
    Buffer<u8> first(256, zero), next(256, zero), source(256, [](u32) { return 7; });
    for (size_t row : {1, 2, 1 << 28}) {
        hipMemcpy3DParms box = {nullptr, {}, {source.dev, 256, 256, 1}, nullptr, {0, row, 0}, {first.dev, 256, 256, 1},
                                {256, 1, 1}, hipMemcpyDefault};
        HIP_GIVES(hipErrorInvalidValue, hipMemcpy3D(&box));
        hip_Memcpy2D flat = {0, row, hipMemoryTypeDevice, nullptr, first.dev, nullptr, 256,
                             0, 0,   hipMemoryTypeDevice, nullptr, source.dev, nullptr, 256, 256, 1};
        HIP_GIVES(hipErrorInvalidValue, hipMemcpyParam2D(&flat));
    }
    next.expect("neighbour", zero);
    source.expect("source", [](u32) { return 7; });
}

CASE(an_event_without_flags_keeps_time) {
    hipEvent_t start, end;
    float milliseconds = -1;
    HIP_OK(hipEventCreate(&start));
    HIP_OK(hipEventCreate(&end));
    HIP_OK(hipEventRecord(start));
    HIP_OK(hipEventSynchronize(start));
    sleep_ms(5);
    HIP_OK(hipEventRecord(end));
    HIP_OK(hipEventSynchronize(end));
    HIP_OK(hipEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds > 4);
}

CASE(driver_rows) {
    Buffer<u8> from(21, [](size_t i) { return i; }), to(10);
    hip_Memcpy2D rows = {1, 1, hipMemoryTypeDevice, nullptr, from.dev, nullptr, 7,
                         0, 0, hipMemoryTypeDevice, nullptr, to.dev,   nullptr, 5, 3, 2};
    HIP_OK(hipDrvMemcpy2DUnaligned(&rows));
    rows.srcXInBytes = 4, rows.dstXInBytes = 3, rows.WidthInBytes = 2;
    HIP_OK(hipMemcpyParam2DAsync(&rows, nullptr));
    to.expect("rows", [](size_t i) { return 8 + i / 5 * 7 + i % 5; });
}

CASE(managed_ranges) {
    int *memory, read_mostly = 0, preferred = 5;
    HIP_OK(hipMallocManaged(&memory, 8192));
    HIP_OK(hipMemAdvise(memory, 8192, hipMemAdviseSetReadMostly, 0));
    HIP_OK(hipMemAdvise(memory, 8192, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
    hipMemRangeAttribute names[] = {hipMemRangeAttributeReadMostly, hipMemRangeAttributePreferredLocation};
    void* places[] = {&read_mostly, &preferred};
    size_t sizes[] = {sizeof(int), sizeof(int)};
    HIP_OK(hipMemRangeGetAttributes(places, sizes, names, 2, memory, 8192));
    CHECK(read_mostly == 1 && preferred == hipCpuDeviceId);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamAttachMemAsync(stream, memory, 0, hipMemAttachSingle));
    number<<<1, 8, 0, stream>>>(memory);
    HIP_OK(hipStreamSynchronize(stream));
    CHECK_EQ(memory[7], 7);
}

CASE(occupancy_of_a_module) {
    char path[4100] = {}, *image = zeroed<char>(1 << 20);
    CHECK(readlink("/proc/self/exe", path, 4096) > 0);
    FILE* file = fopen(strcat(path, ".co"), "rb");
    CHECK(file && fread(image, 1, 1 << 20, file) > 0);
    hipModule_t module;
    hipFunction_t bounded;
    hipJitOption option = hipJitOptionOptimizationLevel;
    void* level = (void*)2;
    HIP_OK(hipModuleLoadDataEx(&module, image, 1, &option, &level));
    HIP_OK(hipModuleGetFunction(&bounded, module, "advance"));

    int grid[2], block[2], blocks[4];
    size_t half = attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor) / 2;
    HIP_OK(hipModuleOccupancyMaxPotentialBlockSize(&grid[0], &block[0], bounded, 0, 0));
    HIP_OK(hipModuleOccupancyMaxPotentialBlockSizeWithFlags(&grid[1], &block[1], bounded, 0, 32, hipOccupancyDefault));
    CHECK(block[0] >= 32 && block[0] <= attribute(hipDeviceAttributeMaxThreadsPerBlock) && block[1] == 32 && grid[1] > 0);
    HIP_OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[0], bounded, block[0], 0));
    CHECK_EQ(grid[0], blocks[0] * attribute(hipDeviceAttributeMultiprocessorCount));
    HIP_OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks[1], bounded, 32, half, 0));
    HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks[2], number, 32, half, 0));
    CHECK(blocks[1] >= 1 && blocks[1] <= 2 && blocks[2] == blocks[1]);
}
