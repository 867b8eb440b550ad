// Queues, with packets that are written by hand.
// links: hsa-runtime64
// module: aql.cl
// devices: 2
#include "harness.h"

#include "agents.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <pthread.h>

static hsa_executable_t code;
static hsa_queue_t* queue;
static uint32_t* words;

static void prepare(void) {
    start();
    code = load_into(new_executable());
    queue = new_queue();
    words = allocate(host_pool, 1024);
}

static hsa_signal_t barrier(hsa_queue_t* on, hsa_packet_type_t type, hsa_signal_t first, hsa_signal_t other) {
    hsa_barrier_and_packet_t packet = {.header = header_of(type), .dep_signal = {first, [4] = other}};
    packet.completion_signal = new_signal(1);
    submit(on, &packet);
    return packet.completion_signal;
}

CASE(two_queues_joined_by_a_barrier) {
    prepare();
    enum { items = 1024 };
    hsa_queue_t* other = new_queue();
    uint32_t* between = allocate(device_pool, items);
    hsa_kernel_dispatch_packet_t produce = DISPATCH(code, "squares", items, between, 7, 0);
    hsa_kernel_dispatch_packet_t consume = DISPATCH(code, "reverse", items, words, between, 0);
    produce.completion_signal = new_signal(1);
    consume.completion_signal = new_signal(1);

    // The consumer comes first, so only the barrier keeps it back.
    barrier(other, HSA_PACKET_TYPE_BARRIER_AND, produce.completion_signal, no_signal);
    submit(other, &consume);
    STAYS(consume.completion_signal);
    CHECK_EQ(words[0], 0);
    submit(queue, &produce);
    AWAIT(consume.completion_signal);
    for (uint32_t i = 0; i < items; i++) CHECK_EQ(words[i], (i ^ 63) * (i ^ 63) + 7);

    CHECK_EQ(hsa_queue_load_read_index_scacquire(other), 2);
    CHECK_EQ(*(uint8_t*)other->base_address, HSA_PACKET_TYPE_INVALID);
    CHECK(queue->id != other->id && queue->features == HSA_QUEUE_FEATURE_KERNEL_DISPATCH);
    OK(hsa_queue_destroy(other));
    GIVES(INVALID_QUEUE, hsa_queue_destroy(other));
    OK(hsa_shut_down());
}

CASE(two_agents) {
    prepare();
    List agents = {0};
    OK(hsa_iterate_agents(COLLECT(hsa_agent_t), &agents));
    if (agents.count < 3) skip("it needs two devices");
    hsa_agent_t first = gpu;
    uint32_t* near = allocate(device_pool, 64);
    hsa_kernel_dispatch_packet_t produce = DISPATCH(code, "squares", 64, near, 1, 0);
    hsa_kernel_dispatch_packet_t consume = DISPATCH(code, "reverse", 64, 0, 0, 0);

    gpu.handle = agents.handles[2];
    uint32_t* far = allocate(pool_with(gpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED), 64);
    hsa_queue_t* other = new_queue();
    ((uint32_t**)consume.kernarg_address)[0] = ((uint32_t**)consume.kernarg_address)[1] = far;
    // A kernel object is one agent's.
    CHECK(run(new_queue(), consume) < 0);
    consume.kernel_object = OF_SYMBOL(uint64_t, symbol_of(load_into(new_executable()), "reverse.kd"), KERNEL_OBJECT);
    hsa_signal_t copied = new_signal(1);
    produce.completion_signal = new_signal(1);
    OK(hsa_amd_memory_async_copy(far, gpu, near, first, 256, 1, &produce.completion_signal, copied));
    barrier(other, HSA_PACKET_TYPE_BARRIER_AND, copied, no_signal);
    submit(queue, &produce);
    RUN(other, consume);
    CHECK_EQ(word_at(far + 3), 60 * 60 + 1);
}

CASE(barriers) {
    prepare();
    hsa_signal_t a = new_signal(1), b = new_signal(1), all = barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, a, b);
    hsa_signal_t any = barrier(new_queue(), HSA_PACKET_TYPE_BARRIER_OR, a, b);
    STAYS(any);
    hsa_signal_store_screlease(b, 0);
    AWAIT(any);
    STAYS(all);
    hsa_signal_store_screlease(a, 0);
    AWAIT(all);

    hsa_amd_barrier_value_packet_t value = {
        .header = {header_of(HSA_PACKET_TYPE_VENDOR_SPECIFIC), HSA_AMD_PACKET_TYPE_BARRIER_VALUE},
        .signal = new_signal(0x104), .value = 5, .mask = 0xff, .cond = HSA_SIGNAL_CONDITION_GTE,
        .completion_signal = new_signal(1)};
    submit(queue, &value);
    STAYS(value.completion_signal);
    hsa_signal_add_screlease(value.signal, 1);
    AWAIT(value.completion_signal);

    // A queue that waits can be stopped, and then runs nothing.
    hsa_signal_t gate = new_signal(1), late = barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, gate, no_signal);
    OK(hsa_queue_inactivate(queue));
    hsa_signal_store_screlease(gate, 0);
    STAYS(late);
    OK(hsa_queue_destroy(queue));
}

static void* submit_many(void* packet) {
    for (int i = 0; i < 100; i++) submit(queue, packet);
    return NULL;
}

CASE(order_and_many_writers) {
    prepare();
    hsa_kernel_dispatch_packet_t steps[2] = {DISPATCH(code, "step", 1, words, 1, 0), DISPATCH(code, "step", 1, words, 5, 0)};
    uint32_t wanted = 0;
    for (int i = 0; i < 200; i++) {
        if (i == 100) OK(hsa_amd_queue_set_priority(queue, HSA_AMD_QUEUE_PRIORITY_HIGH));
        submit(queue, &steps[i % 3 == 0]);
        wanted = wanted * 3 + (i % 3 ? 1 : 5);
    }
    AWAIT(barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, no_signal, no_signal));
    CHECK_EQ(words[0], wanted);

    hsa_kernel_dispatch_packet_t count = DISPATCH(code, "count", 3, words + 1, 0, 0);
    count.completion_signal = new_signal(400);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, submit_many, &count);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    AWAIT(count.completion_signal);
    CHECK_EQ(words[1], 1200);
}

CASE(grids) {
    prepare();
    // Along x the grid is less than a workgroup, and along y it ends in a partial one.
    hsa_kernel_dispatch_packet_t packet = DISPATCH(code, "shape", 3, words, 0, 0);
    packet.setup = 2, packet.workgroup_size_x = 8, packet.workgroup_size_y = 4, packet.grid_size_y = 10;
    RUN(queue, packet);
    for (uint32_t i = 0; i < 31; i++) CHECK_EQ(words[i], i == 30 ? 0 : 2 << 24 | 3 << 16 | (i < 24 ? 4 : 2) << 8 | i / 12);

    packet = DISPATCH(code, "dynamic", 64, words, 256, 0);
    packet.group_segment_size = 512;
    RUN(queue, packet);
    for (uint32_t i = 0; i < 64; i++) CHECK_EQ(words[i], i ^ 1);

    // The offsets follow the kernel's own 16 bytes, and the counts and sizes of its blocks.
    packet = DISPATCH(code, "squares", 64, words, 0, 0);
    ((uint64_t*)packet.kernarg_address)[2 + 5] = 100;
    RUN(queue, packet);
    CHECK(words[99] == 0 && words[100] == 10000 && words[163] == 163 * 163 && words[164] == 0);

    hsa_queue_t* cooperative;
    if (!ASK(bool, hsa_agent_get_info(gpu, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES, out))) return;
    OK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_COOPERATIVE, NULL, NULL, 0, 0, &cooperative));
    RUN(cooperative, DISPATCH(code, "squares", 64, words, 1, 0));
    CHECK_EQ(words[9], 82);
}

CASE(arguments_are_read_when_their_packet_starts) {
    prepare();
    // The host changes them behind a barrier.
    hsa_signal_t gate = new_signal(1);
    hsa_kernel_dispatch_packet_t packet = DISPATCH(code, "store", 1, words, 1, 0);
    uint64_t* segment = packet.kernarg_address;
    packet.completion_signal = new_signal(1);
    barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, gate, no_signal);
    submit(queue, &packet);
    STAYS(packet.completion_signal);
    segment[1] = 2;
    hsa_signal_store_screlease(gate, 0);
    AWAIT(packet.completion_signal);
    CHECK_EQ(words[0], 2);

    // The kernel before changes them, in the host's memory and in the device's.
    uint64_t* places[] = {segment, (uint64_t*)allocate(device_pool, 128)};
    OK(hsa_memory_copy(places[1], segment, 16));
    for (int i = 0; i < 2; i++) {
        hsa_kernel_dispatch_packet_t before = DISPATCH(code, "store", 1, places[i] + 1, 3 + i, 0);
        packet.kernarg_address = places[i], packet.completion_signal = new_signal(1), gate = new_signal(1);
        barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, gate, no_signal);
        submit(queue, &before), submit(queue, &packet);
        hsa_signal_store_screlease(gate, 0);
        AWAIT(packet.completion_signal);
        CHECK_EQ(words[0], 3 + i);
    }
}

CASE(arguments_that_a_kernel_writes_through_a_hidden_pointer) {
    prepare();
    hsa_kernel_dispatch_packet_t packet = DISPATCH(code, "store", 1, words, 0, 0);
    uint64_t *table = (uint64_t*)allocate(host_pool, 2), target = (uint64_t)packet.kernarg_address + 8;
    *table = target;
    RUN(queue, packet);
    submit(queue, (hsa_kernel_dispatch_packet_t[]){DISPATCH(code, "store_through", 1, table, 5, 0)});
    RUN(queue, packet);
    CHECK_EQ(words[0], 5);
    submit(queue, (hsa_kernel_dispatch_packet_t[]){DISPATCH(code, "store_packed", 1, target << 32 | 6, target >> 32, 0)});
    RUN(queue, packet);
    CHECK_EQ(words[0], 6);
}

CASE(a_kernel_stores_to_a_signal) {
    prepare();
    hsa_signal_t signal = new_signal(1), done = barrier(new_queue(), HSA_PACKET_TYPE_BARRIER_AND, signal, no_signal);
    CHECK_EQ(((amd_signal_t*)signal.handle)->kind, AMD_SIGNAL_KIND_USER);
    STAYS(done);
    RUN(queue, DISPATCH(code, "store", 1, &((amd_signal_t*)signal.handle)->value, 0, 0));
    AWAIT(done);
}

#define TIMESTAMP ASK(uint64_t, hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, out))

CASE(times) {
    prepare();
    hsa_kernel_dispatch_packet_t packet = DISPATCH(code, "squares", 1024, words, 0, 0);
    hsa_signal_t signals[2];
    hsa_amd_profiling_dispatch_time_t times[2];
    OK(hsa_amd_profiling_set_profiler_enabled(queue, 1));
    uint64_t before = TIMESTAMP;
    for (int i = 0; i < 2; i++) packet.completion_signal = signals[i] = new_signal(1), submit(queue, &packet);
    AWAIT(signals[1]);
    for (int i = 0; i < 2; i++) OK(hsa_amd_profiling_get_dispatch_time(gpu, signals[i], &times[i]));
    CHECK(before <= times[0].start && times[0].start < times[0].end && times[0].end <= times[1].start);
    CHECK(times[1].start < times[1].end && times[1].end <= TIMESTAMP);
    uint64_t raw = ((amd_signal_t*)signals[1].handle)->end_ts;
    CHECK_EQ(ASK(uint64_t, hsa_amd_profiling_convert_tick_to_system_domain(gpu, raw, out)), times[1].end);
}

static hsa_status_t reported;
static int reports, events;

static void on_error(hsa_status_t status, hsa_queue_t* source, void* data) {
    CHECK(source == queue && data == &reports);
    reported = status, reports++;
}

static hsa_status_t on_event(const hsa_amd_event_t* event, void* data) {
    CHECK(event->event_type == HSA_AMD_GPU_HW_EXCEPTION_EVENT && event->hw_exception.agent.handle == gpu.handle);
    ++*(int*)data;
    return HSA_STATUS_SUCCESS;
}

// The packet stops a new queue, and what waits for it.
static void expect_failure(hsa_status_t wanted, hsa_kernel_dispatch_packet_t packet) {
    reports = 0;
    OK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, on_error, &reports, 0, 0, &queue));
    packet.completion_signal = new_signal(1);
    hsa_signal_t dependent = barrier(new_queue(), HSA_PACKET_TYPE_BARRIER_AND, packet.completion_signal, no_signal);
    submit(queue, &packet);
    CHECK(settled(packet.completion_signal, 100 * second) < 0 && settled(dependent, 100 * second) < 0);
    CHECK(settled(barrier(queue, HSA_PACKET_TYPE_BARRIER_AND, no_signal, no_signal), 100 * second) < 0);
    CHECK_EQ(reported, wanted);
    CHECK_EQ(reports, 1);
    OK(hsa_queue_destroy(queue));
}

CASE(failures) {
    prepare();
    hsa_queue_t* refused;
    GIVES(INVALID_QUEUE_CREATION, hsa_queue_create(cpu, 64, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, &refused));
    GIVES(INVALID_ARGUMENT, hsa_queue_create(gpu, 100, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, &refused));
    OK(hsa_amd_register_system_event_handler(on_event, &events));
    hsa_kernel_dispatch_packet_t good = DISPATCH(code, "reverse", 64, words, words, 0), trap = DISPATCH(code, "trap", 1, 0, 0, 0);
    hsa_kernel_dispatch_packet_t bad[] = {good, good, good, good, good, good};
    bad[0].header = header_of(HSA_PACKET_TYPE_AGENT_DISPATCH), bad[1].kernel_object += 4, bad[2].setup = 0;
    bad[3].workgroup_size_x = 2048, bad[4].group_segment_size = 4, bad[5].kernarg_address = NULL;
    for (int i = 0; i < 5; i++) expect_failure(HSA_STATUS_ERROR_INVALID_PACKET_FORMAT, bad[i]);
    expect_failure((hsa_status_t)HSA_STATUS_ERROR_MEMORY_FAULT, bad[5]);
    RUN(new_queue(), good);
    CHECK_EQ(events, 0);
    expect_failure(HSA_STATUS_ERROR_EXCEPTION, trap);
    CHECK(events > 0);
}

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

CASE(indices_of_a_soft_queue) {
    start();
    hsa_signal_t doorbell = new_signal(-1);
    OK(hsa_soft_queue_create((hsa_region_t){kernarg_pool.handle}, 4, HSA_QUEUE_TYPE_MULTI, HSA_QUEUE_FEATURE_AGENT_DISPATCH,
                             doorbell, &queue));
    CHECK(queue->size == 4 && queue->doorbell_signal.handle == doorbell.handle);
    CHECK_EQ(queue->features, HSA_QUEUE_FEATURE_AGENT_DISPATCH);
    amd_queue_t* inside = (amd_queue_t*)queue;
    uint64_t n = 0;
#define STORE(order)                                                                                    \
    hsa_queue_store_write_index_##order(queue, ++n), hsa_queue_store_read_index_##order(queue, n - 1); \
    CHECK(inside->write_dispatch_id == n && inside->read_dispatch_id == n - 1);
#define LOAD(order) CHECK(hsa_queue_load_write_index_##order(queue) == n && hsa_queue_load_read_index_##order(queue) == n - 1);
#define CHANGE(order)                                                  \
    CHECK_EQ(hsa_queue_add_write_index_##order(queue, 2), n);          \
    CHECK_EQ(hsa_queue_cas_write_index_##order(queue, n, 0), n + 2);   \
    CHECK_EQ(hsa_queue_cas_write_index_##order(queue, n + 2, n + 3), n + 2); \
    CHECK_EQ(inside->write_dispatch_id, n += 3);
    STORE(relaxed) STORE(release) STORE(screlease) LOAD(relaxed) LOAD(acquire) LOAD(scacquire)
    CHANGE(relaxed) CHANGE(acquire) CHANGE(scacquire) CHANGE(release) CHANGE(screlease) CHANGE(acq_rel) CHANGE(scacq_screl)
    OK(hsa_queue_destroy(queue));
    OK(hsa_signal_destroy(doorbell));

    queue = new_queue();
    uint32_t mask[2] = {1, 0}, units = ASK(uint32_t, hsa_agent_get_info(gpu, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, out));
    CHECK_EQ(__builtin_popcount(ASK(uint32_t, hsa_amd_queue_cu_get_mask(queue, 32, out))), units < 32 ? units : 32);
    OK(hsa_amd_queue_cu_set_mask(queue, 64, mask));
    CHECK_EQ(ASK(uint64_t, hsa_amd_queue_cu_get_mask(queue, 64, out)), 1);
    CHECK_EQ(ASK(uint64_t, hsa_amd_queue_get_info(queue, HSA_AMD_QUEUE_INFO_AGENT, out)), gpu.handle);
    GIVES(INVALID_ARGUMENT, hsa_signal_destroy(queue->doorbell_signal));
}
