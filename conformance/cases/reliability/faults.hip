// A Vulkan driver that runs out of memory, cannot compile, or loses its device. A layer makes it so.
// needs: vulkan-headers
// library: faults.module.hip
// slow: _each_
#include "../graph/graph.h"
#include "../process.h"
#include "faults.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

__global__ void fetch(u32* out, hipTextureObject_t texture) {
#ifndef __HIP_NO_IMAGE_SUPPORT
    out[global_id()] += tex1D<u32>(texture, global_id());
#endif
}

#pragma clang optimize off

static Faults* faults;

static void inject(VkResult result, int healthy, int failing, const char* only = nullptr) {
    faults->failing = 0;
    faults->victim = nullptr, faults->only = only, faults->result = result, faults->healthy = healthy, faults->failing = failing;
}

static void heal() { faults->failing = 0; }

static void load_layer() {
    if (!on_lavapipe()) skip("faults are injected only into lavapipe");
    add_layer(true);
    faults = (Faults*)dlsym(dlopen(beside_program(".so"), RTLD_NOW), "faults");
}

static void start() {
    if (!faults) load_layer();
    finish();
}

// Only losing the device makes the runtime let go of all that it has made, so that leaks show and first uses come again.
static void close_device() {
    heal();
    faults->lost = true;
    HIP_OK(hipDeviceReset());
    // A worker may hold the last reference for a moment.
    for (double begin = now_ms(); faults->objects > 0 && now_ms() - begin < 20000;) sleep_ms(1);
    if (faults->objects != 0) fail("%d Vulkan objects are left after a fault in %s", faults->objects.load(), faults->victim.load()), stop();
}

// Uses most kinds of object. A call that fails with `allowed` is made once more on a healthy driver, and must then
// succeed, unless the device has failed. That ends the run, with no result.
struct Workload {
    hipError_t allowed;
    hipGraph_t graph = new_graph();
    hipGraphExec_t exec = nullptr;

    ~Workload() {
        if (exec) HIP_OK(hipGraphExecDestroy(exec));
        HIP_OK(hipGraphDestroy(graph));
    }

    bool again(hipError_t status, u32 attempt, const char* call) {
        if (status != allowed) fail("%s gave %s after a fault in %s", call, hipGetErrorName(status), faults->victim.load()), stop();
        heal();
        if (attempt == 0) return true;
        if (hipDeviceSynchronize() != allowed) fail("%s keeps failing after a fault in %s", call, faults->victim.load()), stop();
        return false;
    }

#define TRY(...)                                                 \
    for (u32 attempt = 0; hipError_t status = __VA_ARGS__; attempt++) \
        if (!again(status, attempt, #__VA_ARGS__)) return false;

    bool run() {
        u32 host[N], *data, *pooled, *pinned;
        for (u32 i = 0; i < N; i++) host[i] = i;
        hipStream_t stream;
        hipEvent_t event;
        hipGraphNode_t node;
        TRY(hipStreamCreate(&stream));
        TRY(hipEventCreate(&event));
        TRY(hipMalloc(&data, BYTES));
        TRY(hipMemcpy(data, host, BYTES, hipMemcpyHostToDevice));
        TRY(hipHostMalloc(&pinned, BYTES));
        TRY(hipMallocAsync(&pooled, 3 << 20, stream));
        Step one(data, 1), two(data, 2);
        TRY(hipLaunchKernel((void*)step, N / 64, 64, one.arguments, 0, stream));
        TRY(hipEventRecord(event, stream));
        TRY(hipGraphAddKernelNode(&node, graph, nullptr, 0, two));
        TRY(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
        TRY(hipGraphLaunch(exec, stream));
        TRY(hipMemcpy2DAsync(pooled, 32, data, 16, 16, N / 4, hipMemcpyDeviceToDevice, stream));
        TRY(hipMemcpy2DAsync(pinned, 16, pooled, 32, 16, N / 4, hipMemcpyDeviceToHost, stream));
        TRY(hipEventSynchronize(event));

        hipChannelFormatDesc format = hipCreateChannelDesc<u32>();
        hipResourceDesc resource = {hipResourceTypeArray};
        hipTextureDesc sampler = {};
        hipTextureObject_t texture;
        TRY(hipMallocArray(&resource.res.array.array, &format, N));
        TRY(hipMemcpy2DToArray(resource.res.array.array, 0, 0, host, BYTES, BYTES, 1, hipMemcpyHostToDevice));
        TRY(hipCreateTextureObject(&texture, &resource, &sampler, nullptr));
        void* arguments[] = {&data, &texture};
        TRY(hipLaunchKernel((void*)fetch, N / 64, 64, arguments, 0, stream));
        TRY(hipMemcpy(host, data, BYTES, hipMemcpyDeviceToHost));
        for (u32 i = 0; i < N; i++) check_element(host[i], 101 * i + 12, "data", i), check_element(pinned[i], 100 * i + 12, "pinned", i);
        return true;
    }
};

// Puts a fault at every `stride`th call of the workload, until there is none left to fail. Returns how many failed
// the device.
static int sweep(VkResult result, int failing, hipError_t allowed, int stride) {
    start();
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    int points = 0, survived = 0;
    for (bool reached = true; reached; points++) {
        close_device();
        inject(result, points * stride, failing);
        bool ended = Workload{allowed}.run();
        heal();
        reached = faults->victim;
        survived += ended;
        if (ended) continue;
        HIP_OK(hipDeviceReset());
        CHECK(Workload{hipSuccess}.run());
    }
    close_device();
    CHECK(points * stride > 60);
    printf("%d faults; %d needed a reset\n", points - 1, points - survived);
    return points - survived;
}

constexpr int ALL = 1 << 30;

CASE(out_of_memory_from_some_calls_on) { sweep(VK_ERROR_OUT_OF_DEVICE_MEMORY, ALL, hipErrorOutOfMemory, 29); }
CASE(out_of_memory_from_each_call_on) { sweep(VK_ERROR_OUT_OF_DEVICE_MEMORY, ALL, hipErrorOutOfMemory, 1); }
CASE(out_of_memory_once_at_each_call) { CHECK_EQ(sweep(VK_ERROR_OUT_OF_HOST_MEMORY, 1, hipErrorOutOfMemory, 1), 0); }
CASE(device_lost_at_each_call) { sweep(VK_ERROR_DEVICE_LOST, 1, hipErrorLaunchFailure, 1); }

CASE(out_of_memory_at_the_first_call_passes) {
    load_layer();
    inject(VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, ALL, "vkAllocateMemory");
    hipError_t status = hipDeviceSynchronize();
    heal();
    (void)hipGetLastError();
    start();
    CHECK_EQ(status, hipErrorOutOfMemory);
}

static void expect_a_step() {
    Buffer<u32> data(N, all(1));
    launch_step(nullptr, data.dev, 2);
    data.expect("data", all(12));
}

CASE(out_of_memory_in_a_wait_passes) {
    start();
    for (const char* function : {"vkWaitSemaphores", "vkGetSemaphoreCounterValue"}) {
        inject(VK_ERROR_OUT_OF_HOST_MEMORY, 0, 3, function);
        expect_a_step();
        CHECK(faults->victim != nullptr);
    }
}

// Lone launches are seen to end by an event, and get a signal only if a thread sleeps.
CASE(out_of_memory_around_lone_launches_passes) {
    start();
    if (getenv("HIPVK_DISABLE") && strstr(getenv("HIPVK_DISABLE"), "polled_events")) skip("the ability is hidden");
    // Of two submissions in a row, one is such a signal.
    const struct { const char* function; int healthy; } all[] = {
        {"vkCreateEvent", 0}, {"vkResetEvent", 2}, {"vkGetEventStatus", 2}, {"vkQueueSubmit", 20}, {"vkQueueSubmit", 21}};
    for (auto [function, healthy] : all) {
        u32* data = coherent<u32>(N);
        inject(VK_ERROR_OUT_OF_HOST_MEMORY, healthy, 1, function);
        for (u32 round = 0; round < 200 && !faults->victim; round++) {
            data[N - 1] = round;
            launch_step(nullptr, data, 7);
            finish();
            CHECK_EQ(data[N - 1], 10 * round + 7);
        }
        CHECK(faults->victim != nullptr);
        close_device();
    }
}

CASE(out_of_memory_for_descriptors_or_a_submission_passes) {
    start();
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    for (const char* function : {"vkCreateDescriptorPool", "vkQueueSubmit"}) {
        inject(VK_ERROR_OUT_OF_DEVICE_MEMORY, 0, 1, function);
        CHECK(Workload{hipErrorOutOfMemory}.run());
        CHECK(faults->victim != nullptr);
    }
}

CASE(failed_pipeline_fails_its_launch_alone) {
    start();
    Buffer<u32> data(N, all(1));
    inject(VK_ERROR_UNKNOWN, 0, ALL, "vkCreateComputePipelines");
    launch_step(nullptr, data.dev, 2);
    HIP_GIVES(hipErrorLaunchFailure, hipGetLastError());
    data.expect("untouched", all(1));
    heal();
    launch_step(nullptr, data.dev, 3);
    data.expect("data", all(13));
}

// A busy lavapipe puts compiling off. A 2D fill needs a shader of the runtime's own, which outlives a reset.
CASE(failed_pipeline_on_a_busy_device_lasts_until_reset) {
    start();
    u32* data = coherent<u32>(N);
    hipStream_t stream = new_stream();
    Gate gate(stream);
    inject(VK_ERROR_UNKNOWN, 0, ALL, "vkCreateComputePipelines");
    HIP_OK(hipMemset2DAsync(data, 32, 1, 16, 2, stream));
    gate.open();
    HIP_GIVES(hipErrorLaunchFailure, hipStreamSynchronize(stream));
    heal();
    HIP_OK(hipDeviceReset());
    data = coherent<u32>(N);
    HIP_OK(hipMemset2D(data, 32, 1, 16, 2));
    CHECK(data[0] == 0x01010101 && data[4] == 0 && data[8] == 0x01010101);
}

CASE(peers_on_one_vulkan_device_are_lost_and_come_back_together) {
    // Lavapipe's logical devices then share a Vulkan device, as a GPU's do.
    setenv("HIPVK_LOGICAL_DEVICES", "2", 1), setenv("HIPVK_DISABLE", "host_addresses", 1);
    start();
    auto on_each = [](auto action) {
        for (int device : {1, 0}) HIP_OK(hipSetDevice(device)), action();
    };
    on_each(expect_a_step);
    faults->lost = true;
    on_each([] { HIP_OK(hipDeviceReset()); });
    on_each(expect_a_step);
    Buffer<u32> data(N, all(1));
    HIP_OK(hipSetDevice(1));
    HIP_OK(hipDeviceEnablePeerAccess(0, 0));
    launch_step(nullptr, data.dev, 2);
    data.expect("data", all(12));
}

CASE(lost_device_wakes_every_waiter) {
    start();
    expect_a_step();
    static u32 *data = coherent<u32>(N), *word = coherent<u32>(1), *other = coherent<u32>(1), waiting, calls;
    static hipStream_t busy = new_stream(), follower = new_stream(hipStreamNonBlocking), held = new_stream(hipStreamNonBlocking);
    static hipEvent_t event = new_event();
    static hipError_t told = hipSuccess;
    faults->stalled = true;
    for (u32 i = 0; i < 200; i++) launch_step(busy, data, 1);
    HIP_OK(hipEventRecord(event, busy));
    HIP_OK(hipStreamWaitEvent(follower, event, 0));
    HIP_OK(hipLaunchHostFunc(follower, count_call, &calls));
    HIP_OK(hipStreamAddCallback(follower, [](hipStream_t, hipError_t status, void*) { told = status; }, nullptr, 0));
    HIP_OK(hipStreamWaitValue32(held, word, 1, hipStreamWaitValueGte, ~0u));
    on_threads<8>([](u32 index) {
        u32 host;
        __atomic_add_fetch(&waiting, 1, __ATOMIC_RELAXED);
        switch (index) {
            case 0: return HIP_GIVES(hipErrorLaunchFailure, hipStreamSynchronize(busy));
            case 1: return HIP_GIVES(hipErrorLaunchFailure, hipStreamSynchronize(follower));
            case 2: return HIP_GIVES(hipErrorLaunchFailure, hipStreamSynchronize(held));
            case 3: return HIP_GIVES(hipErrorLaunchFailure, hipEventSynchronize(event));
            case 4: return HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
            case 5: return HIP_GIVES(hipErrorLaunchFailure, hipMemcpy(&host, data, 4, hipMemcpyDeviceToHost));
            case 6: return HIP_GIVES(hipErrorLaunchFailure, hipHostFree(other));
        }
        while (__atomic_load_n(&waiting, __ATOMIC_RELAXED) < 8) sleep_ms(1);
        sleep_ms(50);
        faults->lost = true;
    });
    void* memory;
    HIP_GIVES(hipErrorLaunchFailure, hipMalloc(&memory, 4));
    close_device();
    CHECK(calls == 0 && told == hipErrorLaunchFailure);
    expect_a_step();
}
