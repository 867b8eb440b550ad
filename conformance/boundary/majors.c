// Built with AMD's headers of each major, and linked with that major's library. The argument is kernels.hip's code object.
#include <hip/hip_runtime_api.h>
#include <string.h>

#include "expect.h"

// What HIP 5 and 6 give, and what HIP 7 gives.
#define SINCE_7(before, since) (HIP_VERSION_MAJOR < 7 ? (before) : (since))

// A struct with bytes after it that the runtime must neither trust nor change.
#define GUARDED(type, name)                                            \
    struct { type value; unsigned char guard[128]; } name;             \
    memset(&name.value, 0, sizeof name.value), memset(name.guard, 0xcd, sizeof name.guard)
#define INTACT(name) EXPECT(1, name.guard[0] == 0xcd && !memcmp(name.guard, name.guard + 1, sizeof name.guard - 1))

static void device(void) {
    int version, threads;
    OK(hipRuntimeGetVersion(&version));
    EXPECT(HIP_VERSION_MAJOR, version / 10000000);
    GUARDED(hipDeviceProp_t, properties);
    OK(hipGetDeviceProperties(&properties.value, 0));
    OK(hipDeviceGetAttribute(&threads, hipDeviceAttributeMaxThreadsPerBlock, 0));
    EXPECT(threads, properties.value.maxThreadsPerBlock);
    EXPECT(0, strncmp(properties.value.gcnArchName, "gfx1", 4));
    INTACT(properties);
    unsigned flags;
    OK(hipSetDeviceFlags(hipDeviceLmemResizeToMax));
    OK(hipGetDeviceFlags(&flags));
    EXPECT(hipDeviceScheduleAuto, flags & hipDeviceScheduleMask);
}

static void pointers(void) {
    void *memory, *pinned;
    hipPointerAttribute_t attributes;
    unsigned type;
    OK(hipMalloc(&memory, 64));
    OK(hipHostMalloc(&pinned, 64, 0));
    OK(hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
    EXPECT(hipMemoryTypeDevice, type);
    OK(hipPointerGetAttributes(&attributes, pinned));
#if HIP_VERSION_MAJOR == 5
    EXPECT(hipMemoryTypeHost, attributes.memoryType);
    EXPECT(hipErrorInvalidValue, hipPointerGetAttributes(&attributes, &type));
#else
    EXPECT(hipMemoryTypeHost, attributes.type);
    OK(hipPointerGetAttributes(&attributes, &type));
    EXPECT(hipMemoryTypeUnregistered, attributes.type);
#endif
}

static void driver_copies(void) {
    char from[2][3][8], to[2][2][4] = {{{0}}};
    void* memory;
    for (size_t i = 0; i < sizeof from; i++) ((char*)from)[i] = i;
    OK(hipMalloc(&memory, sizeof to));
    HIP_MEMCPY3D copy = {.srcMemoryType = hipMemoryTypeHost, .srcHost = from, .srcXInBytes = 2, .srcY = 1,
                         .srcPitch = 8, .srcHeight = 3, .dstMemoryType = hipMemoryTypeDevice, .dstDevice = memory,
                         .dstPitch = 4, .dstHeight = 2, .WidthInBytes = 4, .Height = 2, .Depth = 2};
    OK(hipDrvMemcpy3D(&copy));
    hip_Memcpy2D back = {.srcMemoryType = hipMemoryTypeDevice, .srcDevice = memory, .srcPitch = 4,
                         .dstMemoryType = hipMemoryTypeHost, .dstHost = to, .dstPitch = 4, .WidthInBytes = 4, .Height = 4};
    OK(hipMemcpyParam2D(&back));
    for (int i = 0; i < 16; i++) EXPECT(from[i / 8][i / 4 % 2 + 1][i % 4 + 2], ((char*)to)[i]);
    copy.srcXInBytes = 3;
    OK(hipDrvMemcpy3DAsync(&copy, NULL));
    OK(hipMemcpyParam2D(&back));
    EXPECT(from[1][2][6], to[1][1][3]);
}

static void arrays(void) {
    hipChannelFormatDesc desc = hipCreateChannelDesc(16, 16, 0, 0, hipChannelFormatKindSigned);
    hipMipmappedArray_t levels;
    OK(hipMallocMipmappedArray(&levels, &desc, make_hipExtent(8, 4, 0), 2, 0));
    EXPECT(1, levels->width == 8 && levels->height == 4 && levels->format == HIP_AD_FORMAT_SIGNED_INT16);
#if HIP_VERSION_MAJOR == 5
    hipArray_t array;
    OK(hipMallocArray(&array, &desc, 5, 3, 0));
    EXPECT(1, array->width == 5 && array->height == 3 && array->desc.y == 16);
    EXPECT(1, array->Format == HIP_AD_FORMAT_SIGNED_INT16 && array->NumChannels == 2);
#endif
}

static void graphs(void) {
    short *memory, back[4];
    hipGraph_t graph;
    hipGraphExec_t exec;
    hipGraphNode_t fill, empty;
    hipGraphNodeType type;
    OK(hipMalloc((void**)&memory, sizeof back));
    OK(hipGraphCreate(&graph, 0));
    hipMemsetParams params = {.dst = memory, .value = 0x1234, .elementSize = 2, .width = 4, .height = 1, .pitch = 8};
    OK(hipGraphAddMemsetNode(&fill, graph, NULL, 0, &params));
    OK(hipGraphAddEmptyNode(&empty, graph, &fill, 1));
    OK(hipGraphNodeGetType(fill, &type));
    EXPECT(hipGraphNodeTypeMemset, type);
    OK(hipGraphNodeGetType(empty, &type));
    EXPECT(hipGraphNodeTypeEmpty, type);
#if HIP_VERSION_MAJOR > 5
#if HIP_VERSION_MAJOR == 6
    HIP_MEMSET_NODE_PARAMS
#else
    hipMemsetParams
#endif
    second = {.dst = memory + 2, .value = 0x56, .elementSize = 1, .width = 2, .height = 1, .pitch = 4};
    hipCtx_t context = NULL;
    OK(hipDrvGraphAddMemsetNode(&fill, graph, &empty, 1, &second, context));
#endif
    OK(hipGraphInstantiate(&exec, graph, NULL, NULL, 0));
    OK(hipGraphLaunch(exec, NULL));
    OK(hipMemcpy(back, memory, sizeof back, hipMemcpyDeviceToHost));
    EXPECT(1, back[1] == 0x1234 && back[3] == 0x1234);
    EXPECT(HIP_VERSION_MAJOR == 5 ? 0x1234 : 0x5656, back[2]);
}

#ifdef LATER_5
// An import from a later HIP 5 shows that the program has that release's numbers, which are HIP 6's.
hipError_t hipDrvGetErrorName(hipError_t error, const char** name);

int main(void) {
    const char* name;
    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphNodeType type;
    OK(hipDrvGetErrorName(hipSuccess, &name));
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddEmptyNode(&node, graph, NULL, 0));
    OK(hipGraphNodeGetType(node, &type));
    EXPECT(5, type);
    return puts("done") < 0;
}
#else
int main(int count, char** arguments) {
    EXPECT(2, count);
    device();
    pointers();
    driver_copies();
    arrays();
    graphs();
    return puts("done") < 0;
}
#endif
