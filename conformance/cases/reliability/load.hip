// Much of everything. The cases are small; scripts/load gives each its full size in CHECK_SIZE, and reads its costs.
// module: load.module.hip
#include "../graph/graph.h"
#include "../process.h"

#include <malloc.h>

#pragma clang optimize off

// Measures from its making, after a first launch, to the end of the case.
struct Load {
    u32 size;
    struct Usage {
        double seconds = now_ms() / 1e3, processor = (double)clock() / CLOCKS_PER_SEC;
        long resident = status("VmRSS:"), threads = status("Threads:"), files = open_files();
    } start;

    static long status(const char* field) {
        char text[4096] = {};
        FILE* file = fopen("/proc/self/status", "r");
        CHECK(fread(text, 1, sizeof text - 1, file) > 0);
        fclose(file);
        return atol(strstr(text, field) + strlen(field));
    }

    explicit Load(u32 usual) : size(getenv("CHECK_SIZE") ? atoi(getenv("CHECK_SIZE")) : usual) {
        warm_up();
        start = {};
    }
    static void warm_up();

    ~Load() {
        finish();
        long peak = status("VmHWM:");
        malloc_trim(0);
        Usage end;
        // At full size, the chunks that a heap keeps may each have files.
        if (!getenv("CHECK_SIZE")) {
            CHECK_EQ(end.files, start.files);
            return;
        }
        printf(R"({"work": %u, "seconds": %f, "processor": %f, "peak_kib": %ld, "kept_kib": %ld, "threads": %ld, "files": %ld})" "\n",
               size, end.seconds - start.seconds, end.processor - start.processor, peak - start.resident,
               end.resident - start.resident, end.threads - start.threads, end.files - start.files);
    }
};

// A gate with no time limit.
struct Barrier {
    u32* word = coherent<u32>(1);

    explicit Barrier(hipStream_t stream) { HIP_OK(hipStreamWaitValue32(stream, word, 1, hipStreamWaitValueGte, ~0u)); }
    void open() { __atomic_store_n(word, 1, __ATOMIC_RELEASE); }
};

#pragma clang optimize on

// The result shows both the number of the launches and their order.
BOTH u32 chained(u32 state, u32 value) { return state * 31 + value; }
__global__ void chain(u32* state, u32 value) { *state = chained(*state, value); }
__global__ void gather(u32* out, u32* const* places, u32 count) {
    if (global_id() < count) out[global_id()] = *places[global_id()];
}

#pragma clang optimize off

void Load::warm_up() {
    Buffer<u32> state(1, zero);
    chain<<<1, 1>>>(state.dev, 1);
    state.expect("state", all(1));
}

static u32 chain_of(u32 count) {
    u32 state = 0;
    for (u32 i = 0; i < count; i++) state = chained(state, i);
    return state;
}

static void count_atomically(void* counter) { __atomic_add_fetch((u32*)counter, 1, __ATOMIC_RELAXED); }

// All are busy at once. Half are blocking, with a launch on the null stream after each of those.
CASE(streams) {
    Load load(100);
    Buffer<u32> own(load.size, zero), shared(1, zero);
    auto* streams = zeroed<hipStream_t>(load.size);
    hipEvent_t start = new_event();
    Barrier barrier(nullptr);
    HIP_OK(hipEventRecord(start, nullptr));
    u32 calls = 0;
    for (u32 i = 0; i < load.size; i++) {
        streams[i] = new_stream(i % 2 ? hipStreamDefault : hipStreamNonBlocking);
        HIP_OK(hipStreamWaitEvent(streams[i], start, 0));
        HIP_OK(hipLaunchHostFunc(streams[i], count_atomically, &calls));
        chain<<<1, 1, 0, streams[i]>>>(own.dev + i, i);
        if (i % 2) chain<<<1, 1>>>(shared.dev, i / 2);
    }
    CHECK_EQ(calls, 0);
    barrier.open();
    own.expect("own", [](u32 i) { return i; });
    shared.expect("shared", all(chain_of(load.size / 2)));
    CHECK_EQ(calls, load.size);
    for (u32 i = 0; i < load.size; i++) HIP_OK(hipStreamDestroy(streams[i]));
    free(streams);
}

// All exist at once, and one in 16 is timed.
CASE(events) {
    Load load(1000);
    auto* events = zeroed<hipEvent_t>(load.size);
    hipStream_t stream = new_stream();
    Barrier barrier(stream);
    for (u32 i = 0; i < load.size; i++) HIP_OK(hipEventRecord(events[i] = new_event(i % 16 ? hipEventDisableTiming : 0), stream));
    HIP_GIVES(hipErrorNotReady, hipEventQuery(events[0]));
    barrier.open();
    HIP_OK(hipEventSynchronize(events[load.size - 1]));
    for (u32 i = 0; i < load.size; i++) {
        float time = 0;
        HIP_OK(i % 16 || i == 0 ? hipEventQuery(events[i]) : hipEventElapsedTime(&time, events[i - 16], events[i]));
        CHECK(time >= 0);
    }
    for (u32 i = 0; i < load.size; i++) HIP_OK(hipEventDestroy(events[i]));
    free(events);
}

static void launch_many(u32 count, bool held) {
    Buffer<u32> state(1, zero);
    Barrier barrier(nullptr);
    if (!held) barrier.open();
    for (u32 i = 0; i < count; i++) chain<<<1, 1>>>(state.dev, i);
    barrier.open();
    state.expect("state", all(chain_of(count)));
}

CASE(queued_launches) { launch_many(Load(1000).size, true); }
CASE(launches_with_no_wait) { launch_many(Load(1000).size, false); }

// All exist at once, and go in another order than they came.
CASE(allocations) {
    Load load(500);
    Buffer<u32*> places(load.size);
    Buffer<u32> found(load.size);
    for (u32 i = 0; i < load.size; i++) {
        HIP_OK(hipMalloc(&places[i], 4 + mix(i) % 2000));
        HIP_OK(hipMemsetD32Async(places[i], i, 1, nullptr));
    }
    places.upload();
    gather<<<(load.size + 63) / 64, 64>>>(found.dev, places.dev, load.size);
    found.expect("found", [](u32 i) { return i; });
    for (u32 left = load.size; left > 0; left--) {
        u32*& chosen = places[mix(left) % left];
        HIP_OK(hipFree(chosen));
        chosen = places[left - 1];
    }
}

// One stream frees blocks that it cannot reach yet. Another allocates, waits and synchronizes beside them.
CASE(pool_blocks) {
    Load load(300);
    hipStream_t held = new_stream(hipStreamNonBlocking), other = new_stream(hipStreamNonBlocking);
    hipEvent_t early = new_event();
    Buffer<u32> kept(load.size);
    auto* blocks = zeroed<u32*>(load.size);
    HIP_OK(hipEventRecord(early, held));
    for (u32 i = 0; i < load.size; i++) {
        HIP_OK(hipMallocAsync(&blocks[i], 256, held));
        HIP_OK(hipMemsetD32Async(blocks[i], i, 1, held));
    }
    Barrier barrier(held);
    for (u32 i = 0; i < load.size; i++) {
        HIP_OK(hipMemcpyAsync(kept.dev + i, blocks[i], 4, hipMemcpyDeviceToDevice, held));
        HIP_OK(hipFreeAsync(blocks[i], held));
    }
    for (u32 i = 0; i < load.size; i++) {
        HIP_OK(hipStreamWaitEvent(other, early, 0));
        HIP_OK(hipMallocAsync(&blocks[i], 256, other));
        HIP_OK(hipMemsetD32Async(blocks[i], ~0, 1, other));
        if (i % 16 == 0) HIP_OK(hipStreamSynchronize(other));
    }
    barrier.open();
    kept.expect("kept", [](u32 i) { return i; });
    for (u32 i = 0; i < load.size; i++) HIP_OK(hipFreeAsync(blocks[i], other));
    free(blocks);
}

// A chain in which every fourth node allocates and every fourth frees.
CASE(captured_graph) {
    Load load(400);
    Buffer<u32> state(1, zero);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    for (u32 i = 0; i < load.size / 4; i++) {
        u32* block;
        HIP_OK(hipMallocAsync(&block, 256 << i % 3, stream));
        chain<<<1, 1, 0, stream>>>(block, i);
        chain<<<1, 1, 0, stream>>>(state.dev, i);
        HIP_OK(hipFreeAsync(block, stream));
    }
    hipGraph_t graph = end_capture(stream);
    CHECK_EQ(node_count(graph), load.size / 4 * 4);
    run(graph);
    state.expect("state", all(chain_of(load.size / 4)));
    HIP_OK(hipGraphDestroy(graph));
}

// One node before all and one after all, with each edge added by a call of its own. Then a clone loses every other node.
CASE(wide_graph) {
    Load load(400);
    Buffer<u32> states(load.size), copies(load.size);
    hipGraph_t graph = new_graph(), clone;
    hipGraphNode_t first, last, *nodes = zeroed<hipGraphNode_t>(load.size);
    hipMemsetParams fill = {states.dev, 4, 1, 0, 0, load.size};
    HIP_OK(hipGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
    HIP_OK(hipGraphAddMemcpyNode1D(&last, graph, nullptr, 0, copies.dev, states.dev, states.bytes(), hipMemcpyDefault));
    for (u32 i = 0; i < load.size; i++) {
        u32* state = states.dev + i;
        void* arguments[] = {&state, &i};
        hipKernelNodeParams launch = {dim3(1), nullptr, (void*)chain, dim3(1), arguments, 0};
        HIP_OK(hipGraphAddKernelNode(nodes + i, graph, &first, 1, &launch));
        HIP_OK(hipGraphAddDependencies(graph, nodes + i, &last, 1));
    }
    HIP_OK(hipGraphClone(&clone, graph));
    for (u32 i = 0; i < load.size; i += 2) {
        HIP_OK(hipGraphNodeFindInClone(nodes + i, nodes[i], clone));
        HIP_OK(hipGraphDestroyNode(nodes[i]));
    }
    run(graph);
    copies.expect("whole", [](u32 i) { return i; });
    run(clone);
    copies.expect("half", [](u32 i) { return i % 2 * i; });
    for (hipGraph_t each : {graph, clone}) HIP_OK(hipGraphDestroy(each));
    free(nodes);
}

// Makes, uses and destroys a stream, an event and memory, and now and then a graph. Other threads may do so too.
static void one_round(u32 number, u32* result, hipEvent_t shared) {
    u32 dice = mix(number), *memory, calls = 0;
    bool pooled = dice & 1, calls_host = dice / 2 % 8 == 0, captures = dice / 16 % 8 == 0;
    hipStream_t stream = new_stream(captures || dice >> 8 & 1 ? hipStreamNonBlocking : hipStreamDefault);
    hipEvent_t event = new_event(dice >> 9 & 7 ? hipEventDisableTiming : hipEventDefault);
    size_t bytes = 4 + (dice >> 12) % 50000;
    HIP_OK(pooled ? hipMallocAsync(&memory, bytes, stream) : hipMalloc(&memory, bytes));
    HIP_OK(hipStreamWaitEvent(stream, shared, 0));
    if (captures) HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
    HIP_OK(hipMemsetD32Async(memory, number, 1, stream));
    chain<<<1, 1, 0, stream>>>(memory, dice);
    if (calls_host) HIP_OK(hipLaunchHostFunc(stream, count_call, &calls));
    HIP_OK(hipMemcpyAsync(result, memory, 4, hipMemcpyDeviceToHost, stream));
    if (captures) {
        hipGraph_t graph = end_capture(stream);
        hipGraphExec_t exec = instantiate(graph);
        HIP_OK(hipGraphLaunch(exec, stream));
        HIP_OK(hipGraphExecDestroy(exec));
        HIP_OK(hipGraphDestroy(graph));
    }
    HIP_OK(hipEventRecord(event, stream));
    HIP_OK(hipEventRecord(shared, stream));
    HIP_OK(pooled ? hipFreeAsync(memory, stream) : hipFree(memory));
    HIP_OK(hipStreamDestroy(stream));
    HIP_OK(hipEventSynchronize(event));
    HIP_OK(hipEventDestroy(event));
    CHECK_EQ(*result, chained(number, dice));
    CHECK_EQ(calls, calls_host);
}

CASE(iterations) {
    Load load(100);
    u32* result = coherent<u32>(1);
    hipEvent_t shared = new_event(hipEventDisableTiming);
    for (u32 i = 0; i < load.size; i++) one_round(i, result, shared);
}

static void use_a_module(u32 number, u32* result) {
    hipModule_t module;
    hipFunction_t function;
    HIP_OK(hipModuleLoad(&module, beside_program(".co")));
    HIP_OK(hipModuleGetFunction(&function, module, "stamp"));
    void* arguments[] = {&result, &number};
    HIP_OK(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, hipStreamPerThread, arguments, nullptr));
    HIP_OK(hipModuleUnload(module));
    HIP_OK(hipStreamSynchronize(hipStreamPerThread));
    CHECK_EQ(*result, number + 7);
}

CASE(module_loads) {
    Load load(3);
    u32* result = coherent<u32>(1);
    for (u32 i = 0; i < load.size; i++) use_a_module(i, result);
}

// Each leaves everything for the reset to destroy.
CASE(device_resets) {
    Load load(3);
    for (u32 i = 0; i < load.size; i++) {
        u32 *plain, *pooled, *result = coherent<u32>(1);
        hipStream_t stream = new_stream();
        HIP_OK(hipMalloc(&plain, 1 << 20));
        HIP_OK(hipMallocAsync(&pooled, 1 << 20, stream));
        chain<<<1, 1, 0, stream>>>(result, i);
        HIP_OK(hipEventRecord(new_event(), stream));
        finish();
        CHECK_EQ(*result, i);
        HIP_OK(hipMemsetAsync(plain, 1, 1 << 20, stream));
        HIP_OK(hipDeviceReset());
    }
    Load::warm_up();
}

// It is given a number of seconds, and reports its rounds. Threads meet in shared events, the pool and the null stream.
CASE(many_threads) {
    static const Load* load;
    Load own(0);
    load = &own;
    static u32 *results = coherent<u32>(32), *total = coherent<u32>(1), rounds;
    static hipEvent_t shared[] = {new_event(), new_event(hipEventDisableTiming), new_event(hipEventDisableTiming)};
    on_threads<32>([](u32 thread) {
        for (u32 i = 0; i < 6 || now_ms() / 1e3 < load->start.seconds + load->size; i++) {
            u32 number = __atomic_fetch_add(&rounds, 1, __ATOMIC_RELAXED);
            one_round(number, results + thread, shared[number % 3]);
            if (number % 8 == 0) chain<<<1, 1>>>(total, 1);
            if (number % 1000 == 100) use_a_module(number, results + thread);
        }
    });
    finish();
    u32 wanted = 0;
    for (u32 i = 0; i < rounds; i += 8) wanted = chained(wanted, 1);
    CHECK_EQ(*total, wanted);
    own.size = rounds;
}
