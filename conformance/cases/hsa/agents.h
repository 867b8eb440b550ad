// What most HSA cases start with: the agents, their pools, code and packets. It is C, and follows a harness.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <fcntl.h>

#pragma clang optimize off

static void check_hsa(hsa_status_t got, int wanted, const char* what, int line) {
    const char* text = "no status";
    if ((int)got == wanted) return;
    hsa_status_string(got, &text);
    fail("line %d: %s: got 0x%x (%s), wanted 0x%x", line, what, got, text, wanted);
    if (!wanted) stop();
}

#define OK(...) check_hsa(__VA_ARGS__, 0, #__VA_ARGS__, __LINE__)
#define GIVES(error, ...) check_hsa(__VA_ARGS__, HSA_STATUS_ERROR_##error, #__VA_ARGS__, __LINE__)

// An attribute of a type. It fails the case if the function writes more or less than that type.
#define ASK(Type, ...)                                                 \
    ({                                                                 \
        struct { Type value; unsigned char after[8]; } asked;          \
        void* out = memset(&asked, 0xcd, sizeof asked);                \
        OK(__VA_ARGS__);                                               \
        CHECK_EQ(asked.after[0], 0xcd);                                \
        asked.value;                                                   \
    })

// Collects the handles of an iteration. Each kind of handle is passed as a number is.
typedef struct {
    int count;
    uint64_t handles[64];
} List;
static hsa_status_t append(uint64_t handle, void* list) {
    ((List*)list)->handles[((List*)list)->count++] = handle;
    return HSA_STATUS_SUCCESS;
}
#define COLLECT(Handle) (hsa_status_t(*)(Handle, void*))append

static hsa_agent_t cpu, gpu;
static hsa_amd_memory_pool_t kernarg_pool, host_pool, device_pool;
static const hsa_signal_t no_signal = {0};
static const uint64_t second = 1000000000;

static hsa_amd_memory_pool_t pool_with(hsa_agent_t agent, uint32_t flag) {
    List pools = {0};
    OK(hsa_amd_agent_iterate_memory_pools(agent, COLLECT(hsa_amd_memory_pool_t), &pools));
    for (int i = 0; i < pools.count; i++) {
        hsa_amd_memory_pool_t pool = {pools.handles[i]};
        if (ASK(uint32_t, hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, out)) & flag) return pool;
    }
    skip("an agent lacks a kind of pool");
    return host_pool;
}

static void start(void) {
    List agents = {0};
    OK(hsa_init());
    OK(hsa_iterate_agents(COLLECT(hsa_agent_t), &agents));
    for (int i = agents.count; i--;) {
        hsa_agent_t agent = {agents.handles[i]};
        *(ASK(uint32_t, hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, out)) == HSA_DEVICE_TYPE_GPU ? &gpu : &cpu) = agent;
    }
    kernarg_pool = pool_with(cpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    host_pool = pool_with(cpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
    device_pool = pool_with(gpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
}

static uint32_t* allocate(hsa_amd_memory_pool_t pool, size_t words) {
    void* memory;
    OK(hsa_amd_memory_pool_allocate(pool, 4 * words, 0, &memory));
    OK(hsa_amd_agents_allow_access(1, &gpu, NULL, memory));
    OK(hsa_amd_memory_fill(memory, 0, words));
    return (uint32_t*)memory;
}

static uint32_t word_at(const uint32_t* memory) {
    uint32_t word;
    OK(hsa_memory_copy(&word, memory, 4));
    return word;
}

static hsa_signal_t new_signal(hsa_signal_value_t value) {
    hsa_signal_t signal;
    OK(hsa_signal_create(value, 0, NULL, &signal));
    return signal;
}

// The value once it is below 1, or after some time.
static hsa_signal_value_t settled(hsa_signal_t signal, uint64_t ticks) {
    return hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, ticks, HSA_WAIT_STATE_BLOCKED);
}
#define AWAIT(signal) CHECK_EQ(settled(signal, 100 * second), 0)
#define STAYS(signal) CHECK(settled(signal, second / 30) > 0)

static int open_code(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s.co", arguments[0]);
    return open(path, O_RDONLY);
}

static hsa_executable_t new_executable(void) {
    hsa_executable_t executable;
    OK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, NULL, &executable));
    return executable;
}

// Loads the program's module into an executable, and freezes that.
static hsa_executable_t load_into(hsa_executable_t executable) {
    hsa_code_object_reader_t reader;
    int file = open_code();
    OK(hsa_code_object_reader_create_from_file(file, &reader));
    OK(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    OK(hsa_executable_freeze(executable, NULL));
    OK(hsa_code_object_reader_destroy(reader));
    close(file);
    return executable;
}

static hsa_executable_symbol_t symbol_of(hsa_executable_t executable, const char* name) {
    hsa_executable_symbol_t symbol;
    OK(hsa_executable_get_symbol_by_name(executable, name, &gpu, &symbol));
    return symbol;
}
#define OF_SYMBOL(Type, symbol, what) \
    ASK(Type, hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_##what, out))

static hsa_queue_t* new_queue(void) {
    hsa_queue_t* queue;
    OK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_MULTI, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    return queue;
}

static uint16_t header_of(hsa_packet_type_t type) {
    return type | 1 << HSA_PACKET_HEADER_BARRIER | HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
           HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
}

// A packet for a row of work-items. The kernel's arguments are all of 64 bits, and its hidden ones are zero.
static hsa_kernel_dispatch_packet_t dispatch(hsa_executable_t executable, const char* name, uint32_t items, uint64_t a,
                                             uint64_t b, uint64_t c) {
    hsa_executable_symbol_t kernel = symbol_of(executable, name);
    uint64_t* segment = (uint64_t*)allocate(kernarg_pool, 8 + OF_SYMBOL(uint32_t, kernel, KERNEL_KERNARG_SEGMENT_SIZE) / 4);
    segment[0] = a, segment[1] = b, segment[2] = c;
    hsa_kernel_dispatch_packet_t packet = {header_of(HSA_PACKET_TYPE_KERNEL_DISPATCH), 1, 64, 1, 1, 0, items, 1, 1};
    packet.private_segment_size = OF_SYMBOL(uint32_t, kernel, KERNEL_PRIVATE_SEGMENT_SIZE);
    packet.group_segment_size = OF_SYMBOL(uint32_t, kernel, KERNEL_GROUP_SEGMENT_SIZE);
    packet.kernel_object = OF_SYMBOL(uint64_t, kernel, KERNEL_OBJECT);
    packet.kernarg_address = segment;
    return packet;
}
#define DISPATCH(executable, name, items, a, b, c) \
    dispatch(executable, name ".kd", items, (uint64_t)(a), (uint64_t)(b), (uint64_t)(c))

// Writes any packet into the ring, its header last, and rings the doorbell.
static void submit(hsa_queue_t* queue, const void* packet) {
    uint64_t index = hsa_queue_add_write_index_screlease(queue, 1);
    while (index - hsa_queue_load_read_index_scacquire(queue) >= queue->size) usleep(100);
    uint32_t* slot = (uint32_t*)queue->base_address + 16 * (index % queue->size);
    memcpy(slot + 1, (const uint32_t*)packet + 1, 60);
    __atomic_store_n(slot, *(const uint32_t*)packet, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
}

// Gives the completion signal's last value.
static hsa_signal_value_t run(hsa_queue_t* queue, hsa_kernel_dispatch_packet_t packet) {
    packet.completion_signal = new_signal(1);
    submit(queue, &packet);
    return settled(packet.completion_signal, 100 * second);
}
#define RUN(queue, ...) CHECK_EQ(run(queue, __VA_ARGS__), 0)
