// Built with AMD's headers of each major, and linked with that major's library. The argument is kernels.hip's code object.
#include <hip/hip_runtime_api.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

static void virtual_memory(void) {
    hipMemAllocationProp wanted = {.type = hipMemAllocationTypePinned, .location = {hipMemLocationTypeDevice, 0}}, told;
    hipMemGenericAllocationHandle_t handle;
    size_t size;
    OK(hipMemGetAllocationGranularity(&size, &wanted, hipMemAllocationGranularityMinimum));
    OK(hipMemCreate(&handle, size, &wanted, 0));
    OK(hipMemGetAllocationPropertiesFromHandle(&told, handle));
    EXPECT(1, told.type == wanted.type && told.location.type == wanted.location.type && told.location.id == 0);
    EXPECT(hipMemHandleTypeNone, told.requestedHandleType);
}

// Registered as a compiler would register the kernel.
static char kernel;
static hipFunction_t module_kernel;

static void load_kernels(const char* path) {
    void** __hipRegisterFatBinary(const void*);
    void __hipRegisterFunction(void**, void*, char*, char*, unsigned, void*, void*, void*, void*, void*);
    static _Alignas(4096) char image[1 << 16];
    static struct { unsigned magic, version; void *image, *unused; } wrapper = {0x48495046, 1, image};
    hipModule_t module;
    EXPECT(1, fread(image, 1, sizeof image, fopen(path, "rb")) > 0);
    __hipRegisterFunction(__hipRegisterFatBinary(&wrapper), &kernel, "fill", "fill", -1, 0, 0, 0, 0, 0);
    OK(hipModuleLoad(&module, path));
    OK(hipModuleGetFunction(&module_kernel, module, "fill"));
}

static void kernel_attributes(void) {
    void* memory = NULL;
    void* arguments[] = {&memory, &memory};
    hipKernelNodeParams params = {.func = &kernel, .gridDim = {1, 1, 1}, .blockDim = {1, 1, 1}, .kernelParams = arguments};
    hipGraph_t graph;
    hipGraphNode_t node;
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddKernelNode(&node, graph, NULL, 0, &params));
    // HIP 7 doubled the size of this.
    GUARDED(hipKernelNodeAttrValue, attribute);
    attribute.value.cooperative = 1;
    OK(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributeCooperative, &attribute.value));
    memset(&attribute.value, 0xff, sizeof attribute.value);
    OK(hipGraphKernelNodeGetAttribute(node, hipKernelNodeAttributeCooperative, &attribute.value));
    EXPECT(1, attribute.value.cooperative);
    OK(hipGraphKernelNodeGetAttribute(node, hipKernelNodeAttributeAccessPolicyWindow, &attribute.value));
    EXPECT(0, attribute.value.accessPolicyWindow.num_bytes);
    INTACT(attribute);
}

static void launch_errors(void) {
    hipError_t hipExtModuleLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, size_t,
                                        hipStream_t, void**, void**, hipEvent_t, hipEvent_t, unsigned);
    void* memory = NULL;
    void* arguments[] = {&memory, &memory};
    const dim3 one = {1, 1, 1};
    hipStream_t stale;
    OK(hipStreamCreate(&stale));
    OK(hipStreamDestroy(stale));
    const hipError_t by_address = SINCE_7(hipErrorContextIsDestroyed, hipErrorInvalidValue);
    EXPECT(by_address, hipLaunchKernel(&kernel, one, one, arguments, 0, stale));
    EXPECT(by_address, hipLaunchCooperativeKernel(&kernel, one, one, arguments, 0, stale));
    EXPECT(SINCE_7(hipErrorInvalidValue, hipErrorContextIsDestroyed),
           hipExtModuleLaunchKernel(module_kernel, 1, 1, 1, 1, 1, 1, 0, stale, arguments, NULL, NULL, NULL, 0));
    EXPECT(SINCE_7(hipErrorInvalidValue, hipErrorInvalidConfiguration),
           hipExtModuleLaunchKernel(module_kernel, 2048, 1, 1, 2048, 1, 1, 0, NULL, arguments, NULL, NULL, NULL, 0));
#if HIP_VERSION_MAJOR == 7
    EXPECT(hipErrorCooperativeLaunchTooLarge, hipLaunchCooperativeKernel(&kernel, one, one, arguments, 1 << 20, NULL));
    hipLaunchParams part = {&kernel, one, one, arguments, 0, hipStreamLegacy};
    EXPECT(hipErrorInvalidResourceHandle, hipLaunchCooperativeKernelMultiDevice(&part, 1, 0));
#endif
}

static void other_errors(void) {
    hipPointerAttribute_t attributes;
    hipChannelFormatDesc desc = hipCreateChannelDesc(8, 0, 0, 0, hipChannelFormatKindSigned);
    hipTextureObject_t texture;
    textureReference reference = {0};
    hipModule_t module;
    size_t size;
    void* memory;
    EXPECT(SINCE_7(hipErrorInvalidValue, hipSuccess), hipPointerGetAttributes(&attributes, NULL));
    EXPECT(SINCE_7(hipErrorInvalidValue, hipErrorInvalidImage), hipModuleLoad(&module, "/dev/null"));
    EXPECT(SINCE_7(hipErrorInvalidValue, 911), hipCreateTextureObject(&texture, NULL, NULL, NULL));
    EXPECT(SINCE_7(hipErrorInvalidValue, 912), hipGetTextureAlignmentOffset(&size, NULL));
    EXPECT(0, strcmp(hipGetErrorName(912), SINCE_7("hipErrorUnknown", "hipErrorInvalidTexture")));
    EXPECT(SINCE_7(hipErrorInvalidValue, hipErrorUnsupportedLimit), hipDeviceGetLimit(&size, 0x1002));
    EXPECT(SINCE_7(hipErrorInvalidValue, hipSuccess), hipHostMalloc(&memory, 64, 0x10000000));
    EXPECT(HIP_VERSION_MAJOR == 7, hipBindTexture2D(NULL, &reference, NULL, &desc, 4, 4, 256) == hipErrorNotFound);
#if HIP_VERSION_MAJOR == 7
    int registers = 0;
    OK(hipDeviceGetAttribute(&registers, hipDeviceAttributeMaxAvailableVgprsPerThread, 0));
    EXPECT(256, registers);
#endif
}

// Zeroed bytes before a page that cannot be read.
static void* at_the_edge(size_t size) {
    char* pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(0, mprotect(pages + 4096, 4096, PROT_NONE));
    return pages + 4096 - size;
}

// These structs grew in HIP 6. The runtime reads no more than the caller's, and finds the type where it is.
static void external_objects(void) {
    hipExternalMemoryHandleDesc* memory = at_the_edge(sizeof *memory);
    hipExternalSemaphoreHandleDesc* semaphore = at_the_edge(sizeof *semaphore);
    void* handles[2] = {0};
    memory->type = hipExternalMemoryHandleTypeOpaqueWin32, memory->size = 64;
    semaphore->type = hipExternalSemaphoreHandleTypeOpaqueWin32;
    EXPECT(hipErrorNotSupported, hipImportExternalMemory(handles, memory));
    EXPECT(hipErrorNotSupported, hipImportExternalSemaphore(handles, semaphore));
    EXPECT(hipErrorInvalidValue, hipExternalMemoryGetMappedBuffer(handles, NULL, at_the_edge(sizeof(hipExternalMemoryBufferDesc))));
    EXPECT(hipErrorInvalidValue, hipSignalExternalSemaphoresAsync(handles, at_the_edge(2 * sizeof(hipExternalSemaphoreSignalParams)), 2, NULL));
    EXPECT(hipErrorInvalidValue, hipWaitExternalSemaphoresAsync(handles, at_the_edge(2 * sizeof(hipExternalSemaphoreWaitParams)), 2, NULL));
}

static void do_nothing(hipStream_t stream, hipError_t status, void* data) {}

// HIP 7 refuses the call during a global capture, and invalidates that. A relaxed capture goes on.
#define DURING_CAPTURE(relaxed, code, ...)                                                    \
    for (int mode = 0; mode <= 2 * (relaxed); mode += 2) {                                    \
        const int refused = HIP_VERSION_MAJOR == 7 && mode == hipStreamCaptureModeGlobal;     \
        OK(hipStreamBeginCapture(stream, mode));                                              \
        EXPECT(refused ? code : hipSuccess, __VA_ARGS__);                                     \
        EXPECT(refused ? hipErrorStreamCaptureInvalidated : 0, hipStreamEndCapture(stream, &graph)); \
    }

static void captures(void) {
    const hipError_t unsupported = hipErrorStreamCaptureUnsupported;
    hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned, .location = {hipMemLocationTypeDevice, 0}};
    hipMemPool_t pool, usual;
    hipStream_t stream;
    hipEvent_t event;
    hipGraph_t graph;
    void* managed;
    OK(hipStreamCreate(&stream));
    OK(hipEventCreate(&event));
    OK(hipMallocManaged(&managed, 4096, hipMemAttachGlobal));
    OK(hipDeviceGetDefaultMemPool(&usual, 0));
    DURING_CAPTURE(1, unsupported, hipEventQuery(event));
    DURING_CAPTURE(1, unsupported, hipMemAdvise(managed, 4096, hipMemAdviseSetReadMostly, 0));
    DURING_CAPTURE(1, unsupported, hipDeviceSetCacheConfig(hipFuncCachePreferNone));
    DURING_CAPTURE(1, unsupported, hipDeviceSetSharedMemConfig(hipSharedMemBankSizeDefault));
    DURING_CAPTURE(1, unsupported, hipDeviceSetMemPool(0, usual));
    DURING_CAPTURE(1, unsupported, hipMemPoolCreate(&pool, &properties));
    DURING_CAPTURE(0, unsupported, hipMemPoolDestroy(pool));
    DURING_CAPTURE(0, hipErrorStreamCaptureImplicit, hipStreamAddCallback(NULL, do_nothing, NULL, 0));
}

static volatile int opened, passed;

// Before HIP 7, hipFree waits for this, so it ends by itself.
static void wait_until_opened(hipStream_t stream, hipError_t status, void* data) {
    for (int waited = 0; !opened && waited < SINCE_7(50, 20000); waited++) usleep(1000);
    passed = 1;
}

static void freeing_pooled_memory(void) {
    hipStream_t stream;
    void* memory;
    OK(hipStreamCreate(&stream));
    OK(hipMallocAsync(&memory, 64, stream));
    OK(hipStreamSynchronize(stream));
    OK(hipStreamAddCallback(stream, wait_until_opened, NULL, 0));
    OK(hipFree(memory));
    EXPECT(SINCE_7(1, 0), passed);
    opened = 1;
    OK(hipStreamSynchronize(stream));
    EXPECT(hipErrorInvalidValue, hipFree(memory));
}

#ifdef NODE_TYPE
// Prints the type of an empty node: 6 in HIP 5.2, and 5 later.
hipError_t hipDrvGetErrorName(hipError_t error, const char** name);

int main(void) {
    const char* name;
    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphNodeType type;
#ifdef LATER_IMPORT
    OK(hipDrvGetErrorName(hipSuccess, &name));
#endif
#ifdef SIGNED
    __asm__(".ident \"" SIGNED "\"");
#endif
    OK(hipGraphCreate(&graph, 0));
    OK(hipGraphAddEmptyNode(&node, graph, NULL, 0));
    OK(hipGraphNodeGetType(node, &type));
    return printf("%d\n", type) < 0;
}
#else
int main(int count, char** arguments) {
    EXPECT(2, count);
    load_kernels(arguments[1]);
    device();
    pointers();
    driver_copies();
    arrays();
    graphs();
    virtual_memory();
    kernel_attributes();
    launch_errors();
    other_errors();
    external_objects();
    captures();
    freeing_pooled_memory();
    return puts("done") < 0;
}
#endif
