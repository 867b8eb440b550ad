// A Windows program that imports the DLL of the major MAJOR, and checks every result.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: not true: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == hipSuccess)

enum { COUNT = 4096, BYTES = 4 * COUNT };

const void* factor_symbol(void);
void launch_scale(unsigned* data, unsigned count, unsigned by, hipStream_t stream);
void launch_greet(long long number, double real);

static unsigned wanted[COUNT], factor = 3;

static void scale_on_host(unsigned by) {
    for (int i = 0; i < COUNT; i++) wanted[i] = wanted[i] * factor + by;
}

static void scale(unsigned* data, unsigned by, hipStream_t stream) {
    launch_scale(data, COUNT, by, stream);
    OK(hipGetLastError());
    scale_on_host(by);
}

static void expect(const unsigned* data) { CHECK(!memcmp(data, wanted, BYTES)); }

static void wait_for_event(void* event) { CHECK(WaitForSingleObject(event, 60000) == WAIT_OBJECT_0); }

// The first stream is held by a host function, and the second waits for the first.
static void streams_and_events(unsigned* device, unsigned* pinned) {
    hipStream_t first, second;
    hipEvent_t start, stop;
    HANDLE gate = CreateEventW(NULL, TRUE, FALSE, NULL);
    float milliseconds = -1;
    OK(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
    OK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
    OK(hipEventCreate(&start));
    OK(hipEventCreate(&stop));
    OK(hipLaunchHostFunc(first, wait_for_event, gate));
    OK(hipEventRecord(start, first));
    OK(hipMemcpyAsync(device, pinned, BYTES, hipMemcpyHostToDevice, first));
    scale(device, 5, first);
    OK(hipEventRecord(stop, first));
    OK(hipStreamWaitEvent(second, stop, 0));
    scale(device, 7, second);
    OK(hipMemcpyAsync(pinned, device, BYTES, hipMemcpyDeviceToHost, second));
    CHECK(hipStreamQuery(second) == hipErrorNotReady);
    SetEvent(gate);
    OK(hipStreamSynchronize(second));
    expect(pinned);
    OK(hipEventElapsedTime(&milliseconds, start, stop));
    CHECK(milliseconds > 0);
}

static void graph(unsigned* device, unsigned* pinned) {
    hipStream_t stream;
    hipGraph_t captured;
    hipGraphExec_t exec;
    OK(hipStreamCreate(&stream));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    launch_scale(device, COUNT, 9, stream);
    OK(hipMemcpyAsync(pinned, device, BYTES, hipMemcpyDeviceToHost, stream));
    OK(hipStreamEndCapture(stream, &captured));
    OK(hipGraphInstantiate(&exec, captured, NULL, NULL, 0));
    for (int i = 0; i < 3; i++) OK(hipGraphLaunch(exec, stream)), scale_on_host(9);
    OK(hipStreamSynchronize(stream));
    expect(pinned);
}

// Kernels use pinned and registered memory in place, with another value of a device variable.
static void host_memory(unsigned* pinned) {
    factor = 11;
    OK(hipMemcpyToSymbol(factor_symbol(), &factor, sizeof factor, 0, hipMemcpyHostToDevice));
    scale(pinned, 1, NULL);
    OK(hipDeviceSynchronize());
    expect(pinned);

    unsigned *own = VirtualAlloc(NULL, BYTES, MEM_RESERVE, PAGE_NOACCESS), *on_device;
    CHECK(hipHostRegister(own, BYTES, 0) == hipErrorInvalidValue && hipGetLastError() != hipSuccess);
    memcpy(VirtualAlloc(own, BYTES, MEM_COMMIT, PAGE_READWRITE), wanted, BYTES);
    OK(hipHostRegister(own, BYTES, 0));
    OK(hipHostGetDevicePointer((void**)&on_device, own, 0));
    scale(on_device, 2, NULL);
    OK(hipHostUnregister(own));
    expect(own);
}

// The program keeps its own major's rules, before and after it loads a library of HIP 7.
static void majors(unsigned* device) {
    for (int round = 0; round < 2; round++) {
        hipPointerAttribute_t attributes;
        OK(hipPointerGetAttributes(&attributes, device));
        CHECK(attributes.type == (MAJOR == 5 ? 1 : 2));
        CHECK(hipSetDevice(-1) == hipErrorInvalidDevice && hipSetDevice(0) == hipSuccess);
        CHECK(hipGetLastError() == (MAJOR == 7 ? hipErrorInvalidDevice : hipSuccess));
        int (*follows_hip_7)(void*) = (int (*)(void*))(void*)GetProcAddress(LoadLibraryA("plugin.dll"), "follows_hip_7");
        CHECK(follows_hip_7 && follows_hip_7(device));
    }
}

// Wine has no clang, so hipRTC can only say so.
static void refusals(void) {
    hiprtcProgram program;
    size_t length = 0;
    CHECK(hiprtcCreateProgram(&program, "__global__ void k() {}", "k.hip", 0, NULL, NULL) == HIPRTC_SUCCESS);
    CHECK(hiprtcCompileProgram(program, 0, NULL) != HIPRTC_SUCCESS);
    CHECK(hiprtcGetProgramLogSize(program, &length) == HIPRTC_SUCCESS && length > 1);
    CHECK(hiprtcDestroyProgram(&program) == HIPRTC_SUCCESS);
    hipEvent_t event;
    CHECK(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming) == hipErrorNotSupported);
    CHECK(hipGetLastError() != hipSuccess);
}

int main(void) {
    unsigned *device, *pinned;
    OK(hipMalloc((void**)&device, BYTES));
    OK(hipHostMalloc((void**)&pinned, BYTES, 0));
    for (unsigned i = 0; i < COUNT; i++) pinned[i] = wanted[i] = i * 2654435761u;
    streams_and_events(device, pinned);
    graph(device, pinned);
    host_memory(pinned);
    majors(device);
    refusals();
    launch_greet(1ll << 40, 1500);
    OK(hipDeviceSynchronize());
    OK(hipHostFree(pinned));
    printf("all results are right\n");
    // The process must end, though its work has not.
    for (int i = 0; i < 200; i++) launch_scale(device, COUNT, 1, NULL);
    return 0;
}
