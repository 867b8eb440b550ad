// Starting and stopping, agents, instruction sets, pools and signals.
// links: hsa-runtime64
#include "harness.h"

#include "agents.h"

#include <dlfcn.h>
#include <pthread.h>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

typedef struct { char text[64]; } Name;
#define OF_AGENT(Type, agent, what) ASK(Type, hsa_agent_get_info(agent, (hsa_agent_info_t)HSA_##what, out))
#define OF_POOL(Type, pool, what) ASK(Type, hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_##what, out))

CASE(starts_are_counted) {
    uint16_t major;
    GIVES(NOT_INITIALIZED, hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &major));
    GIVES(NOT_INITIALIZED, hsa_shut_down());
    CHECK(strstr(ASK(const char*, hsa_status_string(HSA_STATUS_ERROR_INVALID_AGENT, out)), "HSA_STATUS_ERROR_INVALID_AGENT"));
    start(), start();
    hsa_signal_t signal = new_signal(5);
    uint32_t* memory = allocate(device_pool, 1);
    hsa_queue_t* queue = new_queue();
    hsa_signal_group_t group = ASK(hsa_signal_group_t, hsa_signal_group_create(1, &signal, 1, &cpu, out));
    hsa_code_object_reader_t reader;
    OK(hsa_code_object_reader_create_from_memory("code", 4, &reader));
    OK(hsa_shut_down());
    CHECK_EQ(hsa_signal_load_relaxed(signal), 5);
    OK(hsa_shut_down());
    GIVES(NOT_INITIALIZED, hsa_signal_destroy(signal));
    start();
    GIVES(INVALID_SIGNAL, hsa_signal_destroy(signal));
    GIVES(INVALID_QUEUE, hsa_queue_destroy(queue));
    GIVES(INVALID_SIGNAL_GROUP, hsa_signal_group_destroy(group));
    GIVES(INVALID_CODE_OBJECT_READER, hsa_code_object_reader_destroy(reader));
    GIVES(INVALID_ALLOCATION, hsa_amd_memory_pool_free(memory));
}

static hsa_status_t break_off(hsa_agent_t agent, void* calls) { return ++*(int*)calls, HSA_STATUS_INFO_BREAK; }

// Prints the main lines of rocminfo.
CASE(agents_pools_and_isas) {
    start();
    List agents = {0};
    OK(hsa_iterate_agents(COLLECT(hsa_agent_t), &agents));
    for (int i = 0; i < agents.count; i++) {
        hsa_agent_t agent = {agents.handles[i]};
        Name name = OF_AGENT(Name, agent, AGENT_INFO_NAME), product = OF_AGENT(Name, agent, AMD_AGENT_INFO_PRODUCT_NAME);
        uint32_t units = OF_AGENT(uint32_t, agent, AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
        printf("agent %u: %s (%s), %u compute units\n", OF_AGENT(uint32_t, agent, AGENT_INFO_NODE), name.text, product.text, units);
        List pools = {0}, isas = {0}, caches = {0};
        OK(hsa_amd_agent_iterate_memory_pools(agent, COLLECT(hsa_amd_memory_pool_t), &pools));
        for (int j = 0; j < pools.count; j++) {
            hsa_amd_memory_pool_t pool = {pools.handles[j]};
            bool is_global = OF_POOL(uint32_t, pool, SEGMENT) == HSA_AMD_SEGMENT_GLOBAL;
            printf("  %s pool: flags %u, %zu KiB\n", is_global ? "global" : "group", OF_POOL(uint32_t, pool, GLOBAL_FLAGS),
                   OF_POOL(size_t, pool, SIZE) >> 10);
            CHECK(OF_POOL(bool, pool, RUNTIME_ALLOC_ALLOWED) == is_global && OF_POOL(size_t, pool, SIZE) >= 65536);
        }
        OK(hsa_agent_iterate_isas(agent, COLLECT(hsa_isa_t), &isas));
        OK(hsa_agent_iterate_caches(agent, COLLECT(hsa_cache_t), &caches));
        CHECK(units > 0 && pools.count > 0 && caches.count == 0 && isas.count == (agent.handle != cpu.handle));
        if (!isas.count) continue;
        hsa_isa_t isa = {isas.handles[0]};
        Name full = {0};
        OK(hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, full.text));
        printf("  ISA: %s\n", full.text);
        CHECK(!strncmp(full.text, "amdgcn-amd-amdhsa--gfx", 22) && !strcmp(full.text + 19, name.text));
        CHECK_EQ(ASK(uint32_t, hsa_isa_get_info(isa, HSA_ISA_INFO_NAME_LENGTH, 0, out)), strlen(full.text) + 1);
        CHECK_EQ(ASK(uint64_t, hsa_isa_from_name(full.text, out)), isa.handle);
    }
    int calls = 0;
    CHECK(hsa_iterate_agents(break_off, &calls) == HSA_STATUS_INFO_BREAK && calls == 1);
    GIVES(INVALID_AGENT, hsa_agent_get_info((hsa_agent_t){1}, HSA_AGENT_INFO_NODE, &calls));
    GIVES(INVALID_ARGUMENT, hsa_agent_get_info(gpu, (hsa_agent_info_t)0x7777, &calls));
    GIVES(INVALID_ARGUMENT, hsa_agent_get_info(gpu, HSA_AGENT_INFO_NODE, NULL));
}

CASE(limits_and_extensions) {
    start();
    CHECK_EQ(ASK(uint64_t, hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, out)), second);
    CHECK_EQ(ASK(uint16_t, hsa_system_get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, out)), 1);
    CHECK_EQ(OF_AGENT(uint32_t, gpu, AGENT_INFO_WORKGROUP_MAX_SIZE), 1024);
    CHECK_EQ(OF_AGENT(uint64_t, gpu, AMD_AGENT_INFO_NEAREST_CPU), cpu.handle);
    CHECK(OF_AGENT(uint64_t, gpu, AMD_AGENT_INFO_MEMORY_AVAIL) <= OF_POOL(size_t, device_pool, SIZE));
    CHECK_EQ(ASK(uint16_t, hsa_agent_get_exception_policies(gpu, HSA_PROFILE_BASE, out)), 0);
    CHECK_EQ(ASK(uint32_t, hsa_amd_coherency_get_type(gpu, out)), HSA_AMD_COHERENCY_TYPE_COHERENT);

    hsa_isa_t own = OF_AGENT(hsa_isa_t, gpu, AGENT_INFO_ISA), other;
    List wavefronts = {0};
    OK(hsa_isa_iterate_wavefronts(own, COLLECT(hsa_wavefront_t), &wavefronts));
    CHECK_EQ(ASK(uint32_t, hsa_wavefront_get_info((hsa_wavefront_t){wavefronts.handles[0]}, HSA_WAVEFRONT_INFO_SIZE, out)),
             OF_AGENT(uint32_t, gpu, AGENT_INFO_WAVEFRONT_SIZE));
    CHECK_EQ(ASK(uint16_t, hsa_isa_get_exception_policies(own, HSA_PROFILE_BASE, out)), 0);
    CHECK_EQ(ASK(uint32_t, hsa_isa_get_round_method(own, HSA_FP_TYPE_32, HSA_FLUSH_MODE_FTZ, out)), HSA_ROUND_METHOD_SINGLE);
    OK(hsa_isa_from_name("amdgcn-amd-amdhsa--gfx803", &other));
    CHECK(ASK(bool, hsa_isa_compatible(own, own, out)) && !ASK(bool, hsa_isa_compatible(other, own, out)));
    GIVES(INVALID_ISA_NAME, hsa_isa_from_name("amdgcn-amd-amdhsa--gfx1", &other));

    uint16_t minor;
    CHECK(!strcmp(ASK(const char*, hsa_extension_get_name(HSA_EXTENSION_IMAGES, out)), "HSA_EXTENSION_IMAGES"));
    CHECK(!ASK(bool, hsa_system_extension_supported(HSA_EXTENSION_FINALIZER, 1, 0, out)));
    CHECK(ASK(bool, hsa_system_major_extension_supported(HSA_EXTENSION_AMD_LOADER, 1, &minor, out)) && minor == 3);
    CHECK_EQ(ASK(bool, hsa_agent_extension_supported(HSA_EXTENSION_IMAGES, gpu, 1, 0, out)),
             OF_AGENT(uint32_t, gpu, EXT_AGENT_INFO_IMAGE_1D_MAX_ELEMENTS) > 0);
    CHECK(!ASK(bool, hsa_agent_major_extension_supported(HSA_EXTENSION_IMAGES, cpu, 1, &minor, out)));
}

CASE(signal_atomics) {
    start();
    hsa_signal_t signal = new_signal(0);
    volatile hsa_signal_value_t* value = ASK(void*, hsa_amd_signal_value_pointer(signal, out));
    int64_t n = 1ll << 40;
#define STORE(name) name(signal, ++n), CHECK_EQ(*value, n);
#define LOAD(order)                                \
    CHECK_EQ(hsa_signal_load_##order(signal), n); \
    CHECK_EQ(hsa_signal_wait_##order(signal, HSA_SIGNAL_CONDITION_GTE, n, UINT64_MAX, HSA_WAIT_STATE_ACTIVE), n);
#define CHANGE(order)                                                                      \
    hsa_signal_add_##order(signal, 9), hsa_signal_subtract_##order(signal, 2), n += 7;    \
    hsa_signal_or_##order(signal, 0x330), hsa_signal_xor_##order(signal, 0x1010), hsa_signal_and_##order(signal, ~0x101); \
    n = ((n | 0x330) ^ 0x1010) & ~0x101;                                                   \
    CHECK_EQ(hsa_signal_cas_##order(signal, 0, 1), n);                                     \
    CHECK_EQ(hsa_signal_cas_##order(signal, n, -n), n);                                    \
    CHECK_EQ(hsa_signal_exchange_##order(signal, n), -n);                                  \
    CHECK_EQ(*value, n);
    STORE(hsa_signal_store_relaxed) STORE(hsa_signal_store_release) STORE(hsa_signal_store_screlease)
    STORE(hsa_signal_silent_store_relaxed) STORE(hsa_signal_silent_store_screlease) LOAD(relaxed) LOAD(acquire) LOAD(scacquire)
    CHANGE(relaxed) CHANGE(acquire) CHANGE(scacquire) CHANGE(release) CHANGE(screlease) CHANGE(acq_rel) CHANGE(scacq_screl)
    OK(hsa_signal_destroy(signal));
    GIVES(INVALID_SIGNAL, hsa_signal_destroy(signal));
    GIVES(INVALID_ARGUMENT, hsa_signal_create(0, 2, (hsa_agent_t[]){gpu, gpu}, &signal));
}

static void* raise_later(void* signal) {
    usleep(20000);
    hsa_signal_add_screlease(*(hsa_signal_t*)signal, 7);
    return NULL;
}

CASE(waits_and_groups) {
    start();
    hsa_signal_t signals[] = {new_signal(0), new_signal(0)}, found;
    hsa_signal_condition_t conditions[] = {HSA_SIGNAL_CONDITION_NE, HSA_SIGNAL_CONDITION_EQ};
    hsa_signal_value_t values[] = {0, 7}, seen[2];
    CHECK_EQ(hsa_amd_signal_wait_any(2, signals, conditions, values, 1000, HSA_WAIT_STATE_ACTIVE, seen), UINT32_MAX);
    hsa_signal_group_t group;
    OK(hsa_signal_group_create(2, signals, 1, &cpu, &group));
    pthread_t thread;
    pthread_create(&thread, NULL, raise_later, &signals[1]);
    OK(hsa_signal_group_wait_any_scacquire(group, conditions, values, HSA_WAIT_STATE_BLOCKED, &found, seen));
    CHECK(found.handle == signals[1].handle && seen[0] == 7);
    OK(hsa_signal_group_wait_any_relaxed(group, conditions, values, HSA_WAIT_STATE_ACTIVE, &found, &seen[1]));
    CHECK(hsa_amd_signal_wait_any(2, signals, conditions, values, second, HSA_WAIT_STATE_BLOCKED, NULL) == 1 && seen[1] == 7);
    OK(hsa_signal_group_destroy(group));
    GIVES(INVALID_SIGNAL_GROUP, hsa_signal_group_destroy(group));

    // It is newer than the headers.
    __typeof__(hsa_amd_signal_wait_any)* wait_all = dlsym(NULL, "hsa_amd_signal_wait_all");
    CHECK_EQ(wait_all(2, signals, conditions, values, 1000, HSA_WAIT_STATE_BLOCKED, seen), UINT32_MAX);
    pthread_create(&thread, NULL, raise_later, &signals[0]);
    seen[0] = seen[1] = 0;
    CHECK(wait_all(2, signals, conditions, values, UINT64_MAX, HSA_WAIT_STATE_BLOCKED, seen) == 0 && seen[0] + seen[1] == 14);
}

static hsa_signal_t watched, calls;

static bool on_signal(hsa_signal_value_t value, void* sum) {
    *(int*)sum += value;
    hsa_signal_store_relaxed(watched, 0);
    hsa_signal_subtract_screlease(calls, 1);
    return value < 20;
}

static void on_function(void* caller) {
    CHECK(!pthread_equal(*(pthread_t*)caller, pthread_self()));
    hsa_signal_subtract_screlease(calls, 1);
}

CASE(handlers) {
    start();
    int sum = 0;
    watched = new_signal(0), calls = new_signal(0);
    OK(hsa_amd_signal_async_handler(watched, HSA_SIGNAL_CONDITION_GTE, 10, on_signal, &sum));
    // It is called for 10 and for 20, after which it has asked to end.
    for (int value = 5; value <= 30; value *= value == 20 ? 1.5 : 2) {
        hsa_signal_store_relaxed(calls, 1);
        hsa_signal_store_screlease(watched, value);
        if (value == 10 || value == 20) AWAIT(calls);
        else STAYS(calls);
    }
    CHECK_EQ(sum, 30);
    pthread_t self = pthread_self();
    OK(hsa_amd_async_function(on_function, &self));
    AWAIT(calls);
}
