// Allocations, locks, copies, virtual memory, and what processes share.
// links: hsa-runtime64
#include "harness.h"

#include "agents.h"

#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define OF_POOL(Type, pool, what) ASK(Type, hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_##what, out))
#define OF_REGION(Type, region, what) ASK(Type, hsa_region_get_info(region, (hsa_region_info_t)HSA_##what, out))
#define ACCESS(agent, pool) \
    ASK(uint32_t, hsa_amd_agent_memory_pool_get_info(agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, out))

static hsa_amd_pointer_info_t info_of(const void* pointer) {
    hsa_amd_pointer_info_t info = {sizeof info};
    OK(hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL));
    return info;
}

CASE(regions_and_pools) {
    start();
    List regions = {0};
    OK(hsa_agent_iterate_regions(gpu, COLLECT(hsa_region_t), &regions));
    uint32_t flags = 0;
    for (int i = 0; i < regions.count; i++) {
        hsa_region_t region = {regions.handles[i]};
        uint32_t* memory;
        if (!OF_REGION(bool, region, REGION_INFO_RUNTIME_ALLOC_ALLOWED)) {
            GIVES(INVALID_ALLOCATION, hsa_memory_allocate(region, 4, (void**)&memory));
            continue;
        }
        flags |= OF_REGION(uint32_t, region, REGION_INFO_GLOBAL_FLAGS);
        GIVES(INVALID_ALLOCATION, hsa_memory_allocate(region, OF_REGION(size_t, region, REGION_INFO_ALLOC_MAX_SIZE) + 1, (void**)&memory));
        for (int j = 0; j < 3; j++) {
            OK(hsa_memory_allocate(region, 12, (void**)&memory));
            CHECK_EQ((size_t)memory % OF_REGION(size_t, region, REGION_INFO_RUNTIME_ALLOC_ALIGNMENT), 0);
        }
        OK(hsa_memory_assign_agent(memory, gpu, HSA_ACCESS_PERMISSION_RW));
        OK(hsa_amd_memory_fill(memory, 0x01020304 + i, 3));
        CHECK_EQ(OF_REGION(bool, region, AMD_REGION_INFO_HOST_ACCESSIBLE) ? memory[2] : word_at(memory + 2), 0x01020304 + i);
        CHECK_EQ(info_of(memory).sizeInBytes, OF_REGION(size_t, region, REGION_INFO_RUNTIME_ALLOC_GRANULE));
        OK(hsa_memory_free(memory));
        CHECK_EQ(info_of(memory).type, HSA_EXT_POINTER_TYPE_UNKNOWN);
    }
    CHECK(flags & HSA_REGION_GLOBAL_FLAG_KERNARG && flags & HSA_REGION_GLOBAL_FLAG_COARSE_GRAINED);
    CHECK_EQ(ACCESS(gpu, host_pool), HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
    CHECK(OF_POOL(bool, host_pool, ACCESSIBLE_BY_ALL) && !OF_POOL(bool, device_pool, ACCESSIBLE_BY_ALL));
    hsa_amd_memory_pool_link_info_t link =
        ASK(hsa_amd_memory_pool_link_info_t, hsa_amd_agent_memory_pool_get_info(gpu, host_pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, out));
    CHECK_EQ(link.link_type, HSA_AMD_LINK_INFO_TYPE_PCIE);
    CHECK(!ASK(bool, hsa_amd_memory_pool_can_migrate(host_pool, device_pool, out)));

    // The host is let in just where the pool says that it can be.
    uint32_t* device = allocate(device_pool, 1);
    bool allowed = hsa_amd_agents_allow_access(1, &cpu, NULL, device) == HSA_STATUS_SUCCESS;
    CHECK_EQ(allowed, ACCESS(cpu, device_pool) != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
    if (allowed) *device = 5, CHECK_EQ(word_at(device), 5);
    OK(hsa_memory_register(&flags, 4));
    OK(hsa_memory_deregister(&flags, 4));
    GIVES(INVALID_ARGUMENT, hsa_memory_register(&flags, 0));
}

static void on_free(void* pointer, void* seen) { *(void**)seen = pointer; }

CASE(pointers) {
    start();
    uint32_t *memory = allocate(device_pool, 100), count;
    OK(hsa_amd_pointer_info_set_userdata(memory + 1, &count));
    hsa_amd_pointer_info_t info = {sizeof info};
    hsa_agent_t* users;
    OK(hsa_amd_pointer_info(memory + 99, &info, malloc, &count, &users));
    CHECK(info.type == HSA_EXT_POINTER_TYPE_HSA && info.agentBaseAddress == memory && info.userData == &count);
    CHECK(info.agentOwner.handle == gpu.handle && info.global_flags == HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED);
    CHECK(count > 0 && users[users[0].handle == cpu.handle].handle == gpu.handle);
    // An older program's struct is shorter.
    info = (hsa_amd_pointer_info_t){offsetof(hsa_amd_pointer_info_t, userData)};
    OK(hsa_amd_pointer_info(memory, &info, NULL, NULL, NULL));
    CHECK(info.sizeInBytes >= 400 && !info.userData);

    void *kept = NULL, *dropped = NULL;
    OK(hsa_amd_register_deallocation_callback(memory + 2, on_free, &kept));
    OK(hsa_amd_register_deallocation_callback(memory, on_free, &dropped));
    OK(hsa_amd_deregister_deallocation_callback(memory, on_free));
    OK(hsa_amd_memory_pool_free(memory));
    CHECK(kept == memory + 2 && !dropped);
}

CASE(locks) {
    start();
    uint32_t *host = (uint32_t*)calloc(4096, 4) + 3, *whole, *part;
    OK(hsa_amd_memory_lock(host, 8000, &gpu, 1, (void**)&whole));
    OK(hsa_amd_memory_lock_to_pool(host + 10, 40, NULL, 0, host_pool, 0, (void**)&part));
    hsa_amd_pointer_info_t info = info_of(host + 1);
    CHECK(part == whole + 10 && info.type == HSA_EXT_POINTER_TYPE_LOCKED);
    CHECK(info.hostBaseAddress == host && info.agentBaseAddress == whole);
    GIVES(OUT_OF_RESOURCES, hsa_amd_memory_lock(host + 1990, 80, NULL, 0, (void**)&whole));
    OK(hsa_amd_memory_unlock(host));
    OK(hsa_amd_memory_fill(part, 9, 10));
    CHECK(host[9] == 0 && host[10] == 9 && host[19] == 9 && host[20] == 0);
    OK(hsa_amd_memory_unlock(host + 10));
    CHECK_EQ(info_of(host).type, HSA_EXT_POINTER_TYPE_UNKNOWN);
    GIVES(INVALID_ARGUMENT, hsa_amd_memory_unlock(host));
}

CASE(copies) {
    start();
    enum { count = 4096 };
    uint32_t *source = allocate(host_pool, count), *device = allocate(device_pool, count), *target = calloc(count, 4);
    hsa_signal_t gate = new_signal(1), up = new_signal(1), down = new_signal(1);
    uint32_t engines = ASK(uint32_t, hsa_amd_memory_copy_engine_status(cpu, gpu, out));
    __typeof__(hsa_amd_memory_copy_engine_status)* preferred = dlsym(NULL, "hsa_amd_memory_get_preferred_copy_engine");
    CHECK_EQ(ASK(uint32_t, preferred(cpu, gpu, out)), engines);
    OK(hsa_amd_profiling_async_copy_enable(true));
    // In the wrong order, which the signals put right.
    OK(hsa_amd_memory_async_copy_on_engine(target, cpu, device, gpu, 4 * count, 1, &up, down, engines & -engines, false));
    OK(hsa_amd_memory_async_copy(device, gpu, source, cpu, 4 * count, 1, &gate, up));
    STAYS(up);
    for (uint32_t i = 0; i < count; i++) source[i] = i * 7;
    hsa_signal_store_screlease(gate, 0);
    AWAIT(down);
    CHECK(!memcmp(source, target, 4 * count));
    hsa_amd_profiling_async_copy_time_t first, last;
    OK(hsa_amd_profiling_get_async_copy_time(up, &first));
    OK(hsa_amd_profiling_get_async_copy_time(down, &last));
    CHECK(first.start <= first.end && first.end <= last.start && last.start <= last.end && first.start < last.end);

    // A box of 3 x 2 x 2 words, from 16 x 8 slices to 4 x 4 ones.
    hsa_pitched_ptr_t to = {memset(source, 0, 4 * count), 16, 64}, from = {device, 64, 512};
    hsa_dim3_t to_offset = {4, 1, 0}, from_offset = {8, 3, 1}, range = {12, 2, 2};
    down = new_signal(1);
    OK(hsa_amd_memory_async_copy_rect(&to, &to_offset, &from, &from_offset, &range, gpu, hsaDeviceToHost, 0, NULL, down));
    AWAIT(down);
    for (uint32_t i = 0; i < 48; i++) {
        uint32_t x = i % 4 - 1, y = i / 4 % 4 - 1, z = i / 16;
        CHECK_EQ(source[i], x < 3 && y < 2 && z < 2 ? 7 * ((z + 1) * 128 + (y + 3) * 16 + x + 2) : 0);
    }
    from_offset.z = 1 << 20;
    GIVES(INVALID_ARGUMENT,
          hsa_amd_memory_async_copy_rect(&to, &to_offset, &from, &from_offset, &range, gpu, hsaDeviceToHost, 0, NULL, down));
    GIVES(INVALID_ARGUMENT, hsa_amd_memory_async_copy(device, gpu, source, cpu, 1 << 30, 0, NULL, down));
    GIVES(INVALID_SIGNAL, hsa_amd_memory_async_copy(device, gpu, source, cpu, 4, 0, NULL, no_signal));
    GIVES(INVALID_ALLOCATION, hsa_amd_memory_fill(target, 0, 1));
}

CASE(virtual_memory) {
    start();
    if (!ASK(bool, hsa_system_get_info(HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED, out))) skip("no virtual memory");
    size_t size = OF_POOL(size_t, device_pool, RUNTIME_ALLOC_GRANULE);
    uint32_t* views[2];
    OK(hsa_amd_vmem_address_reserve((void**)&views[0], size, 0, 0));
    OK(hsa_amd_vmem_address_reserve_align((void**)&views[1], size, 0, 1 << 22, 0));
    CHECK_EQ((size_t)views[1] % (1 << 22), 0);
    hsa_amd_vmem_alloc_handle_t handles[2];
    int file;
    OK(hsa_amd_vmem_handle_create(device_pool, size, MEMORY_TYPE_PINNED, 0, &handles[0]));
    OK(hsa_amd_vmem_export_shareable_handle(&file, handles[0], 0));
    OK(hsa_amd_vmem_import_shareable_handle(file, &handles[1]));
    for (int i = 0; i < 2; i++) {
        OK(hsa_amd_vmem_map(views[i], size, 0, handles[i], 0));
        CHECK_EQ(ASK(uint32_t, hsa_amd_vmem_get_access(views[i], out, gpu)), HSA_ACCESS_PERMISSION_NONE);
        OK(hsa_amd_vmem_set_access(views[i], size, &(hsa_amd_memory_access_desc_t){HSA_ACCESS_PERMISSION_RW, gpu}, 1));
        CHECK_EQ(ASK(uint32_t, hsa_amd_vmem_get_access(views[i], out, gpu)), HSA_ACCESS_PERMISSION_RW);
    }
    OK(hsa_amd_memory_fill(views[0], 77, size / 4));
    CHECK_EQ(word_at(views[1] + 5), 77);
    hsa_amd_memory_type_t type;
    CHECK_EQ(ASK(uint64_t, hsa_amd_vmem_get_alloc_properties_from_handle(handles[1], out, &type)), device_pool.handle);
    CHECK_EQ(ASK(uint64_t, hsa_amd_vmem_retain_alloc_handle(out, views[0] + 1)), handles[0].handle);
    OK(hsa_amd_vmem_handle_release(handles[0]));
    for (int i = 0; i < 2; i++) {
        OK(hsa_amd_vmem_handle_release(handles[i]));
        CHECK(hsa_amd_vmem_address_free(views[i], size) != HSA_STATUS_SUCCESS);
        OK(hsa_amd_vmem_unmap(views[i], size));
        OK(hsa_amd_vmem_address_free(views[i], size));
        GIVES(INVALID_ALLOCATION, hsa_amd_vmem_handle_release(handles[i]));
    }
}

CASE(two_processes) {
    int ends[2], status;
    socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
    pid_t child = fork();
    close(ends[child == 0]);
    start();
    struct { hsa_amd_ipc_memory_t memory; hsa_amd_ipc_signal_t signal; } handles;
    hsa_signal_t signal;
    uint32_t* memory;
    if (!child) {
        CHECK_EQ(read(ends[0], &handles, sizeof handles), sizeof handles);
        OK(hsa_amd_ipc_memory_attach(&handles.memory, 4096, 1, &gpu, (void**)&memory));
        OK(hsa_amd_ipc_signal_attach(&handles.signal, &signal));
        CHECK(word_at(memory + 1023) == 11 && info_of(memory).type == HSA_EXT_POINTER_TYPE_IPC);
        CHECK_EQ(write(ends[0], "", 1), 1);
        OK(hsa_amd_memory_async_copy(memory + 1, gpu, &(uint32_t){12}, cpu, 4, 0, NULL, signal));
        AWAIT(signal);
        OK(hsa_amd_ipc_memory_detach(memory));
        CHECK_EQ(info_of(memory).type, HSA_EXT_POINTER_TYPE_UNKNOWN);
        handles.signal.handle[2] ^= 1;
        GIVES(INVALID_ARGUMENT, hsa_amd_ipc_signal_attach(&handles.signal, &signal));
        return;
    }
    allocate(device_pool, 1), memory = allocate(device_pool, 1024);
    OK(hsa_amd_memory_fill(memory, 11, 1024));
    OK(hsa_amd_signal_create(1, 0, NULL, HSA_AMD_SIGNAL_IPC, &signal));
    OK(hsa_amd_ipc_memory_create(memory, 4096, &handles.memory));
    GIVES(INVALID_ARGUMENT, hsa_amd_ipc_signal_create(new_signal(0), &handles.signal));
    OK(hsa_amd_ipc_signal_create(signal, &handles.signal));
    CHECK_EQ(write(ends[1], &handles, sizeof handles), sizeof handles);
    // The wait's limit must not count the child's start, which can queue behind other processes in the driver.
    CHECK_EQ(read(ends[1], &(char){0}, 1), 1);
    CHECK_EQ(settled(signal, 20 * second), 0);
    CHECK_EQ(word_at(memory + 1), 12);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
