// The runtime in the life of a process: threads, signals, fork, plugins, and calls before and after main.
// library: plugin.module.hip
#include "../process.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <atomic>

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

// The destructor of a key runs after those of all thread-local objects, the runtime's too.
CASE(calls_from_dying_threads) {
    static pthread_key_t key;
    static u32* sums = coherent<u32>(4);
    pthread_key_create(&key, [](void* sum) {
        add<<<1, 1, 0, hipStreamPerThread>>>((u32*)sum, 10);
        HIP_OK(hipStreamSynchronize(hipStreamPerThread));
        use_the_device(1);
    });
    on_threads<4>([](u32 index) {
        pthread_setspecific(key, sums + index);
        add<<<1, 1, 0, hipStreamPerThread>>>(sums + index, 1);
    });
    for (u32 i = 0; i < 4; i++) CHECK_EQ(sums[i], 11);
}

CASE(a_capture_ends_with_the_thread_that_owns_its_stream) {
    on_threads<1>([](u32) { HIP_OK(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal)); });
    use_the_device(1);
}

// The handler is installed without SA_RESTART, so it interrupts every system call that blocks.
CASE(signals_during_waits) {
    static u32 ticks;
    struct sigaction action = {};
    action.sa_handler = [](int) { __atomic_add_fetch(&ticks, 1, __ATOMIC_RELAXED); };
    sigaction(SIGALRM, &action, nullptr);
    itimerval often = {{0, 500}, {0, 500}};
    setitimer(ITIMER_REAL, &often, nullptr);
    u32* sum = coherent<u32>(1);
    hipEvent_t event = new_event(hipEventBlockingSync);
    for (u32 round = 1; round <= 12; round++) {
        // It returns once the waiting thread has been interrupted several times.
        HIP_OK(hipLaunchHostFunc(nullptr, [](void*) {
            for (u32 start = ticks; __atomic_load_n(&ticks, __ATOMIC_RELAXED) < start + 5;) sleep_ms(1);
        }, nullptr));
        add<<<1, 1>>>(sum, 1);
        HIP_OK(hipEventRecord(event, nullptr));
        HIP_OK(round % 3 == 0 ? hipEventSynchronize(event) : round % 3 == 1 ? hipStreamSynchronize(nullptr) : hipDeviceSynchronize());
        CHECK_EQ(*sum, round);
        use_the_device(round);
    }
}

// A thread that does not block the signal would take it, and end the process.
CASE(signals_are_left_to_the_program) {
    use_the_device(1);
    HIP_OK(hipLaunchHostFunc(nullptr, [](void*) {}, nullptr));
    finish();
    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    kill(getpid(), SIGTERM);
    int taken = 0;
    sigwait(&set, &taken);
    CHECK_EQ(taken, SIGTERM);
}

// Memory that processes share is a file's, and a file that grows past the limit ends its process with a signal.
CASE(shared_memory_past_the_limit_on_file_sizes_is_refused) {
    use_the_device(1);
    rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    rlimit lower = {1 << 20, limit.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
    hipEvent_t event;
    CHECK_EQ(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming), hipErrorOutOfMemory);
    setrlimit(RLIMIT_FSIZE, &limit);
    HIP_OK(hipEventCreateWithFlags(&event, hipEventInterprocess | hipEventDisableTiming));
}

// The limit leaves no room for a thread's stack. It is lifted while the program waits, and makes no further call.
CASE(work_goes_on_once_threads_can_start_again) {
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    std::atomic<bool> is_limited{false}, has_run{false};
    rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    std::thread lifter([&] {
        while (!is_limited) usleep(1000);
        usleep(200000);
        setrlimit(RLIMIT_AS, &limit);
    });
    size_t pages = 0;
    FILE* sizes = fopen("/proc/self/statm", "r");
    CHECK(sizes && fscanf(sizes, "%zu", &pages) == 1 && fclose(sizes) == 0);
    rlimit lower = {pages * getpagesize() + (4 << 20), limit.rlim_max};
    setrlimit(RLIMIT_AS, &lower);
    hipError_t status = hipLaunchHostFunc(stream, [](void* flag) { *(std::atomic<bool>*)flag = true; }, &has_run);
    is_limited = true;
    HIP_OK(status);
    HIP_OK(hipStreamSynchronize(stream));
    CHECK(has_run);
    lifter.join();
}

// Each time, its launch is still held when its code is unregistered, and its variable starts afresh.
CASE(a_plugin_is_closed_and_opened_again) {
    u32* results = coherent<u32>(3);
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    Gate gate(stream);
    for (u32 round = 0; round < 3; round++) {
        void* plugin = dlopen(beside_program(".so"), RTLD_NOW);
        ((void (*)(u32*, hipStream_t))dlsym(plugin, "launch"))(results + round, stream);
        HIP_OK(hipGetLastError());
        dlclose(plugin);
        CHECK(!dlopen(beside_program(".so"), RTLD_NOW | RTLD_NOLOAD));
    }
    gate.open();
    finish();
    for (u32 round = 0; round < 3; round++) CHECK_EQ(results[round], 7);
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

// Threads that keep the runtime's locks busy until the process ends, whatever their calls return.
static void start_busy_threads() {
    static u32* sum = coherent<u32>(1);
    add<<<1, 1>>>(sum, 1);
    finish();
    for (u32 i = 0; i < 3; i++) {
        pthread_t thread;
        pthread_create(&thread, nullptr, [](void*) -> void* {
            for (void* memory;; (void)hipFree(memory)) {
                for (u32 i = 0; i < 20; i++) add<<<1, 1, 0, hipStreamPerThread>>>(sum, 1);
                (void)hipMalloc(&memory, 4);
            }
        }, nullptr);
    }
    while (__atomic_load_n(sum, __ATOMIC_RELAXED) < 100) sleep_ms(1);
}

// slow: other_threads
CASE(exit_while_other_threads_work) {
    if (pid_t child = fork()) return wait_for(child);
    start_busy_threads();
}

// A child may inherit any lock in its held state. Its exit unregisters the program's kernels.
CASE(fork_while_other_threads_work) {
    start_busy_threads();
    for (u32 round = 0; round < 30 && !failures; round++) {
        if (pid_t child = fork()) {
            wait_for(child);
            continue;
        }
        alarm(20);
        hipPointerAttribute_t attributes;
        HIP_GIVES(hipErrorNotInitialized, hipPointerGetAttributes(&attributes, &round));
        add<<<1, 1>>>(nullptr, 1);
        HIP_GIVES(hipErrorNotInitialized, hipGetLastError());
        exit(failures);
    }
    _exit(failures);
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
// no-layer: launch_from_a_static_destructor exit_while_other_threads_work fork_while_other_threads_work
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
