// The runtime in the life of a process: threads, fork, and calls before and after main.
#include "../check.h"

#include <sys/wait.h>

__global__ void step(u32* data, u32 by) { data[threadIdx.x] = data[threadIdx.x] * 3 + by; }

static void use_the_device(u32 seed, hipStream_t stream = nullptr) {
    Buffer<u32> data(64, [&](u32 i) { return mix(i + seed); });
    step<<<1, 64, 0, stream>>>(data.dev, seed);
    data.expect("data", [&](u32 i) { return mix(i + seed) * 3 + seed; });
}

// The threads race to start the runtime and to make the kernel's first launch.
CASE(first_use_from_many_threads) {
    on_threads<8>([](u32 index) { use_the_device(index); });
}

CASE(threads_create_use_and_destroy) {
    on_threads<4>([](u32 index) {
        for (u32 round = 0; round < 15; round++) {
            hipStream_t stream = new_stream(round % 2 ? hipStreamNonBlocking : hipStreamDefault);
            hipEvent_t event = new_event();
            use_the_device(100 * index + round, stream);
            HIP_OK(hipEventRecord(event, stream));
            HIP_OK(hipEventSynchronize(event));
            HIP_OK(hipEventDestroy(event));
            HIP_OK(hipStreamDestroy(stream));
        }
    });
}

__global__ void add(u32* sum, u32 value) { *sum += value; }

CASE(threads_share_a_stream) {
    static hipStream_t stream = new_stream();
    static u32* sum = coherent<u32>(1);
    on_threads<4>([](u32 index) {
        for (u32 round = 0; round < 200; round++) {
            add<<<1, 1, 0, stream>>>(sum, 1 << 8 * index);
            HIP_OK(hipGetLastError());
            if (round % 50 == index) HIP_OK(hipStreamSynchronize(stream));
        }
    });
    finish();
    CHECK_EQ(*sum, 0xc8c8c8c8);
}

static void wait_for(pid_t child) {
    int status = -1;
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

CASE(fork_before_first_use) {
    pid_t child = fork();
    use_the_device(child != 0);
    if (child != 0) wait_for(child);
}

// The child's status shows whether exit hangs or crashes.
CASE(exit_with_work_in_flight) {
    if (pid_t child = fork()) return wait_for(child);
    hipStream_t stream = new_stream();
    u32* sum = coherent<u32>(1);
    for (u32 round = 0; round < 500; round++) add<<<1, 1, 0, stream>>>(sum, 1);
    HIP_OK(hipGetLastError());
}

// It is built before the first call, so it is destroyed after whatever that call set up.
struct LaunchesAtExit {
    void* memory = nullptr;

    ~LaunchesAtExit() {
        // A runtime whose driver has shut down by now must say so.
        hipError_t status = hipMemcpy(memory, "late", 4, hipMemcpyHostToDevice);
        if (status != hipErrorDeinitialized) use_the_device(2);
        if (failures) stop();
    }
};

// The Vulkan validation layer's own static objects are gone by then.
// no-layer: launch_from_a_static_destructor
CASE(launch_from_a_static_destructor) {
    static LaunchesAtExit late;
    use_the_device(1);
    HIP_OK(hipMalloc(&late.memory, 4));
}

// The usual kind of global: made early, filled in main, and emptied by its destructor.
struct ReleasesAtExit {
    void *device = nullptr, *pinned = nullptr;
    hipStream_t stream = nullptr;
    hipEvent_t event = nullptr;

    ~ReleasesAtExit() {
        HIP_OK(hipEventSynchronize(event));
        HIP_OK(hipStreamSynchronize(stream));
        HIP_OK(hipEventDestroy(event));
        HIP_OK(hipStreamDestroy(stream));
        HIP_OK(hipHostFree(pinned));
        HIP_OK(hipFree(device));
    }
};

CASE(release_from_a_static_destructor) {
    static ReleasesAtExit late;
    HIP_OK(hipMalloc(&late.device, 1 << 20));
    HIP_OK(hipHostMalloc(&late.pinned, 1 << 20));
    late.stream = new_stream();
    late.event = new_event();
    HIP_OK(hipMemcpyAsync(late.pinned, late.device, 1 << 20, hipMemcpyDeviceToHost, late.stream));
    HIP_OK(hipEventRecord(late.event, late.stream));
}

// It is built before the program's kernels are registered, and destroyed after they are gone.
static struct Resources {
    u32* memory = nullptr;
    hipStream_t stream = nullptr;

    Resources() {
        if (!getenv("CHECK_ALLOCATE_EARLY")) return;
        HIP_OK(hipMalloc(&memory, 4));
        HIP_OK(hipMemset(memory, 1, 4));
        stream = new_stream();
    }
    ~Resources() {
        if (!memory) return;
        u32 value = 0;
        HIP_OK(hipStreamSynchronize(stream));
        HIP_OK(hipMemcpy(&value, memory, 4, hipMemcpyDeviceToHost));
        CHECK_EQ(value, 0x01010106);
        HIP_OK(hipStreamDestroy(stream));
        HIP_OK(hipFree(memory));
        if (failures) stop();
    }
} resources;

CASE(resources_of_a_global_object) {
    restart_with("CHECK_ALLOCATE_EARLY", "1");
    CHECK(resources.memory != nullptr);
    add<<<1, 1, 0, resources.stream>>>(resources.memory, 5);
    finish();
}
