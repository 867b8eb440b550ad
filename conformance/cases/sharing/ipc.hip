// Memory and events that are shared through IPC handles.
// no-checker: freed_memory_is_not_reused_while_it_is_open memory_comes_back_when_its_importer_dies stray_writes_spare_the_exporters_other_memory
#include "partner.h"

using Handle = hipIpcMemHandle_t;

static hipEvent_t new_shared_event() { return new_event(hipEventInterprocess | hipEventDisableTiming); }

static hipIpcEventHandle_t handle_of(hipEvent_t event) {
    hipIpcEventHandle_t handle;
    HIP_OK(hipIpcGetEventHandle(&handle, event));
    return handle;
}

static hipEvent_t receive_event(Partner& from) {
    hipEvent_t event;
    HIP_OK(hipIpcOpenEventHandle(&event, from.receive<hipIpcEventHandle_t>()));
    return event;
}

static bool is_known(void* pointer) {
    size_t size;
    bool known = hipMemGetAddressRange(nullptr, &size, pointer) == hipSuccess;
    return (void)hipGetLastError(), known;
}

CASE(kernels_of_both_processes_see_one_memory) {
    Partner child([](Partner& parent) {
        u32* data = opened(parent.receive<Handle>());
        expect_pattern(data, 1);
        scale<<<1, lanes>>>(data, 5);
        finish();
        parent.meet(), parent.meet();
        u32* copy = new_pattern(0);
        HIP_OK(hipMemcpy(copy, data, 4 * lanes, hipMemcpyDeviceToDevice));
        expect_pattern(copy, 1, {5, 7});
        hipPointerAttribute_t attributes;
        HIP_OK(hipPointerGetAttributes(&attributes, data));
        CHECK_EQ(attributes.type, hipMemoryTypeDevice);
        HIP_OK(hipIpcCloseMemHandle(data));
    });
    new_pattern(0);
    u32* data = new_pattern(1);
    child.send(handle_of(data));
    child.meet();
    scale<<<1, lanes>>>(data, 7);
    finish();
    child.meet(), child.join();
    expect_pattern(data, 1, {5, 7});
}

CASE(interior_pointers_and_repeated_opens) {
    constexpr size_t words = 3 << 20, inside = words - lanes;
    Partner child([](Partner& parent) {
        Handle end = parent.receive<Handle>(), start = parent.receive<Handle>();
        u32* last = opened(end);
        expect_pattern(last, 2);
        void* base;
        size_t size;
        HIP_OK(hipMemGetAddressRange(&base, &size, last));
        CHECK(base == last - inside && size == 4 * words);
        CHECK(opened(start) == base && opened(end) == last);
        HIP_GIVES(hipErrorInvalidValue, hipMemset(last, 0, 4 * lanes + 1));
        HIP_OK(hipIpcCloseMemHandle(last));
        HIP_OK(hipIpcCloseMemHandle(base));
        expect_pattern(base, 1);
        HIP_OK(hipIpcCloseMemHandle(last));
        CHECK(!is_known(last));
        HIP_GIVES(hipErrorInvalidValue, hipIpcCloseMemHandle(last));
        write_pattern(opened(end), 3);
        HIP_OK(hipDeviceReset());
        expect_pattern(opened(end), 3);
    });
    u32* data = new_pattern(1, 4 * words);
    write_pattern(data + inside, 2);
    child.send(handle_of(data + inside)), child.send(handle_of(data));
    child.join();
    expect_pattern(data + inside, 3);
}

// Closing every other one must leave its neighbours on the same page usable.
CASE(many_small_allocations_take_few_files) {
    constexpr u32 count = 600;
    Partner child([](Partner& parent) {
        new_pattern(0);
        int before = open_files();
        u32* all[count];
        for (u32*& each : all) each = opened(parent.receive<Handle>());
        CHECK(open_files() < before + 16);
        for (u32 i = 0; i < count; i += 2) HIP_OK(hipIpcCloseMemHandle(all[i]));
        for (u32 i = 1; i < count; i += 2) HIP_OK(hipMemsetD32(all[i], i, 1));
        finish();
        parent.meet(), parent.meet();
    });
    new_pattern(0);
    int before = open_files();
    u32 *all[count], word;
    for (u32*& each : all) {
        HIP_OK(hipMalloc(&each, 1000));
        child.send(handle_of(each));
    }
    child.meet();
    CHECK(open_files() < before + 16);
    for (u32 i = 1; i < count; i += 2) {
        HIP_OK(hipMemcpy(&word, all[i], 4, hipMemcpyDeviceToHost));
        CHECK_EQ(word, i);
    }
    child.meet(), child.join();
}

CASE(closing_gives_the_files_back) {
    Partner child([](Partner& parent) {
        Handle handle = parent.receive<Handle>();
        HIP_OK(hipIpcCloseMemHandle(opened(handle)));
        int before = open_files();
        for (u32 i = 0; i < 50; i++) HIP_OK(hipIpcCloseMemHandle(opened(handle)));
        CHECK_EQ(open_files(), before);
    });
    child.send(handle_of(new_pattern(1)));
    child.join();
}

// An importer gives memory back a moment after it has closed it, or died.
static void expect_reuse(u32* freed) {
    u32* next = nullptr;
    for (double start = now_ms(); next != freed && now_ms() - start < 20000; sleep_ms(1)) {
        HIP_OK(hipFree(next));
        next = new_pattern(0);
    }
    CHECK(next == freed);
}

CASE(freed_memory_is_not_reused_while_it_is_open) {
    Partner child([](Partner& parent) {
        Handle handle = parent.receive<Handle>();
        u32* data = opened(handle);
        parent.meet(), parent.meet();
        expect_pattern(data, 1);
        write_pattern(data, 3);
        parent.meet(), parent.meet();
        HIP_OK(hipIpcCloseMemHandle(data));
        expect_refusal(hipErrorInvalidDevicePointer, handle);
        parent.meet(), parent.meet();
    });
    u32* data = new_pattern(1);
    Handle first = handle_of(data);
    child.send(first);
    child.meet();
    HIP_OK(hipFree(data));
    u32* next = new_pattern(2);
    child.meet(), child.meet();
    expect_pattern(next, 2);
    Handle second = handle_of(next);
    CHECK(memcmp(&first, &second, sizeof first) != 0);
    child.meet(), child.meet();
    expect_reuse(data);
    child.meet(), child.join();
}

CASE(memory_comes_back_when_its_importer_dies) {
    Partner child([](Partner& parent) { opened(parent.receive<Handle>()), parent.meet(), pause(); });
    u32* data = new_pattern(1);
    child.send(handle_of(data));
    child.meet();
    HIP_OK(hipFree(data));
    child.crash();
    expect_reuse(data);
}

// The exporter leaves a forked child behind, which must not make it look alive.
CASE(open_memory_outlives_its_exporter) {
    Partner child([](Partner& parent) {
        parent.send(handle_of(new_pattern(1))), parent.send(handle_of(new_pattern(2)));
        parent.meet();
        if (fork() == 0) parent.meet(), read(parent.channel, &parent, 1), _exit(0);
        pause();
    });
    Handle first = child.receive<Handle>(), second = child.receive<Handle>();
    u32* data = opened(first);
    child.meet(), child.meet();
    child.crash();
    expect_refusal(hipErrorInvalidDevicePointer, second);
    scale<<<1, lanes>>>(data, 5);
    expect_pattern(data, 1, {5});
    HIP_OK(hipIpcCloseMemHandle(data));
    expect_refusal(hipErrorInvalidDevicePointer, first);
}

// Where kernels run on the CPU, a write past the pages of an open allocation ends the process that makes it.
CASE(stray_writes_spare_the_exporters_other_memory) {
    Partner child([](Partner& parent) {
        u32* data = opened(parent.receive<Handle>());
        scale<<<1, lanes>>>(data + parent.receive<ptrdiff_t>(), 5);
        finish();
    });
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    if (!strstr(properties.name, "llvmpipe")) child.crash(), skip("a GPU shares more than the allocation's pages");
    u32 *shared = new_pattern(1), *gap = new_pattern(0, 16384), *other = new_pattern(2);
    CHECK(shared < gap && gap < other);
    child.send(handle_of(shared)), child.send(other - shared);
    int status = child.status();
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    expect_pattern(other, 2);
}

// The child starts the runtime first, as the other user may not be able to read the driver.
CASE(another_user_opens_nothing) {
    if (geteuid() != 0) skip("only root can become another user");
    Partner child([](Partner& parent) {
        Handle memory = parent.receive<Handle>();
        auto event = parent.receive<hipIpcEventHandle_t>();
        new_pattern(0);
        CHECK_EQ(seteuid(65534), 0);
        expect_refusal(hipErrorInvalidDevicePointer, memory);
        hipEvent_t result;
        HIP_GIVES(hipErrorInvalidValue, hipIpcOpenEventHandle(&result, event));
        CHECK_EQ(seteuid(0), 0);
        expect_pattern(opened(memory), 1);
        parent.meet(), parent.meet();
    });
    child.send(handle_of(new_pattern(1))), child.send(handle_of(new_shared_event()));
    child.meet(), child.meet(), child.join();
}

// The importer sees the user that the exporter was when it first exported, so here only the exporter can refuse.
CASE(an_exporter_serves_only_its_own_user) {
    if (geteuid() != 0) skip("only root can become another user");
    Partner child([](Partner& parent) {
        Handle handle = handle_of(new_pattern(1));
        CHECK_EQ(seteuid(65534), 0);
        parent.send(handle), parent.meet();
        CHECK_EQ(seteuid(0), 0);
    });
    expect_refusal(hipErrorInvalidDevicePointer, child.receive<Handle>());
    child.meet(), child.join();
}

CASE(damaged_handles) {
    Partner child([](Partner& parent) {
        Handle memory = parent.receive<Handle>();
        auto event = parent.receive<hipIpcEventHandle_t>();
        hipEvent_t result;
        for (u32 i = 0; i < sizeof memory; i++) {
            memory.reserved[i] ^= 4, event.reserved[i] ^= 4;
            expect_refusal(hipErrorInvalidValue, memory);
            HIP_GIVES(hipErrorInvalidValue, hipIpcOpenEventHandle(&result, event));
            memory.reserved[i] ^= 4, event.reserved[i] ^= 4;
        }
        expect_refusal(hipErrorInvalidValue, {});
        expect_refusal(hipErrorInvalidValue, as<Handle>(event));
        HIP_GIVES(hipErrorInvalidValue, hipIpcOpenEventHandle(&result, as<hipIpcEventHandle_t>(memory)));
        HIP_GIVES(hipErrorInvalidValue, hipIpcOpenEventHandle(nullptr, event));
        HIP_GIVES(hipErrorInvalidValue, hipIpcOpenMemHandle(nullptr, memory, hipIpcMemLazyEnablePeerAccess));
        HIP_GIVES(hipErrorInvalidValue, hipIpcOpenMemHandle((void**)&result, memory, 123));
        HIP_GIVES(hipErrorInvalidValue, hipIpcGetMemHandle(&memory, opened(memory)));
    });
    child.send(handle_of(new_pattern(1, 4096))), child.send(handle_of(new_shared_event()));
    child.join();
}

CASE(bad_arguments) {
    u32 *data = new_pattern(1), *freed = new_pattern(2), on_stack;
    HIP_OK(hipFree(freed));
    Handle handle;
    for (u32* pointer : {(u32*)nullptr, freed, data + lanes, &on_stack, coherent<u32>(1)})
        HIP_GIVES(hipErrorInvalidValue, hipIpcGetMemHandle(&handle, pointer));
    HIP_GIVES(hipErrorInvalidValue, hipIpcGetMemHandle(nullptr, data));
    expect_refusal(hipErrorInvalidContext, handle_of(data));
    HIP_GIVES(hipErrorInvalidValue, hipIpcCloseMemHandle(data));
    HIP_GIVES(hipErrorInvalidValue, hipIpcCloseMemHandle(nullptr));
    expect_pattern(data, 1);

    hipEvent_t event = new_shared_event(), other;
    hipIpcEventHandle_t of_event;
    HIP_GIVES(hipErrorInvalidValue, hipIpcGetEventHandle(nullptr, event));
    HIP_GIVES(hipErrorInvalidValue, hipIpcGetEventHandle(&of_event, nullptr));
    HIP_GIVES(hipErrorInvalidConfiguration, hipIpcGetEventHandle(&of_event, new_event(hipEventDisableTiming)));
    HIP_GIVES(hipErrorInvalidContext, hipIpcOpenEventHandle(&other, handle_of(event)));
    float time;
    HIP_OK(hipEventRecord(event));
    HIP_OK(hipEventSynchronize(event));
    HIP_GIVES(hipErrorInvalidHandle, hipEventElapsedTime(&time, event, event));
}

CASE(a_driver_that_cannot_share) {
    restart_with("HIPVK_DISABLE", "external_memory");
    if (attribute(hipDeviceAttributeMemoryPoolSupportedHandleTypes)) skip("the runtime shares all the same");
    Handle handle;
    u32* data = new_pattern(1);
    HIP_GIVES(hipErrorNotSupported, hipIpcGetMemHandle(&handle, data));
    expect_pattern(data, 1);
}

// ---- Events ----

CASE(events_order_streams_both_ways) {
    Partner child([](Partner& parent) {
        u32* data = opened(parent.receive<Handle>());
        hipEvent_t event = receive_event(parent);
        HIP_OK(hipEventQuery(event));
        parent.meet(), parent.meet();
        HIP_GIVES(hipErrorNotReady, hipEventQuery(event));
        hipStream_t waiting = new_stream(hipStreamNonBlocking);
        HIP_OK(hipStreamWaitEvent(waiting, event, 0));
        scale<<<1, lanes, 0, waiting>>>(data, 7);
        HIP_OK(hipEventRecord(event, waiting));
        // Another stream goes on meanwhile.
        u32* own = new_pattern(2);
        scale<<<1, lanes>>>(own, 9);
        expect_pattern(own, 2, {9});
        HIP_GIVES(hipErrorNotReady, hipStreamQuery(waiting));
        parent.meet(), parent.meet();
        HIP_OK(hipEventQuery(event));
        HIP_OK(hipEventDestroy(event));
    });
    u32* data = new_pattern(1);
    hipEvent_t event = new_shared_event();
    child.send(handle_of(data)), child.send(handle_of(event));
    child.meet();
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    Gate gate(stream);
    scale<<<1, lanes, 0, stream>>>(data, 5);
    HIP_OK(hipEventRecord(event, stream));
    child.meet(), child.meet();
    gate.open();
    HIP_OK(hipEventSynchronize(event));
    expect_pattern(data, 1, {5, 7});
    child.meet(), child.join();
}

// A wait is for the record that was the latest at the call, even if a later one ends first.
CASE(records_end_in_any_order) {
    Partner child([](Partner& parent) {
        hipEvent_t event = receive_event(parent);
        hipStream_t waiting = new_stream(hipStreamNonBlocking);
        HIP_OK(hipStreamWaitEvent(waiting, event, 0));
        parent.meet(), parent.meet();
        HIP_OK(hipEventSynchronize(event));
        sleep_ms(20);
        HIP_GIVES(hipErrorNotReady, hipStreamQuery(waiting));
        parent.meet();
        HIP_OK(hipStreamSynchronize(waiting));
    });
    hipEvent_t event = new_shared_event();
    hipStream_t slow = new_stream(hipStreamNonBlocking);
    Gate gate(slow);
    for (u32 i = 0; i < 100; i++) HIP_OK(hipEventRecord(event, slow));
    child.send(handle_of(event));
    child.meet();
    HIP_OK(hipEventRecord(event));
    child.meet(), child.meet();
    gate.open();
    child.join();
}

CASE(event_nodes_cross_processes) {
    Partner child([](Partner& parent) {
        u32* data = opened(parent.receive<Handle>());
        hipEvent_t event = receive_event(parent);
        hipGraph_t graph;
        hipGraphNode_t wait, kernel, record;
        hipGraphExec_t exec;
        u32 by = 7;
        void* values[] = {&data, &by};
        hipKernelNodeParams launch = {dim3(lanes), nullptr, (void*)scale, dim3(1), values, 0};
        HIP_OK(hipGraphCreate(&graph, 0));
        HIP_OK(hipGraphAddEventWaitNode(&wait, graph, nullptr, 0, event));
        HIP_OK(hipGraphAddKernelNode(&kernel, graph, &wait, 1, &launch));
        HIP_OK(hipGraphAddEventRecordNode(&record, graph, &kernel, 1, event));
        HIP_OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
        HIP_OK(hipGraphLaunch(exec, nullptr));
        parent.meet();
        finish();
    });
    u32* data = new_pattern(1);
    hipEvent_t event = new_shared_event();
    Gate gate(nullptr);
    scale<<<1, lanes>>>(data, 5);
    HIP_OK(hipEventRecord(event));
    child.send(handle_of(data)), child.send(handle_of(event));
    child.meet();
    gate.open();
    HIP_OK(hipStreamWaitEvent(nullptr, event, 0));
    expect_pattern(data, 1, {5, 7});
    child.join();
}

CASE(a_dead_recorder_fails_only_what_it_left_pending) {
    Partner child([](Partner& parent) {
        hipEvent_t done = new_shared_event(), pending = new_shared_event();
        HIP_OK(hipEventRecord(done));
        finish();
        Gate gate(nullptr);
        HIP_OK(hipEventRecord(pending));
        parent.send(handle_of(done)), parent.send(handle_of(pending)), parent.send(handle_of(done));
        pause();
    });
    hipEvent_t done = receive_event(child), pending = receive_event(child), late;
    auto stale = child.receive<hipIpcEventHandle_t>();
    child.crash();
    HIP_OK(hipEventSynchronize(done));
    HIP_GIVES(hipErrorInvalidValue, hipIpcOpenEventHandle(&late, stale));
    HIP_GIVES(hipErrorLaunchFailure, hipEventSynchronize(pending));
    HIP_GIVES(hipErrorLaunchFailure, hipEventQuery(pending));
    HIP_OK(hipStreamWaitEvent(nullptr, pending, 0));
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
    HIP_OK(hipDeviceReset());
    expect_pattern(new_pattern(1), 1);
}

CASE(many_events_take_few_files) {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    CHECK_EQ(properties.ipcEventSupported, 1);
    handle_of(new_shared_event());
    int before = open_files();
    for (u32 i = 0; i < 2000; i++) handle_of(new_shared_event());
    CHECK(open_files() < before + 4);
}
