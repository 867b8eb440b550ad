// Sharing pools, virtual memory, and allocations that are made of it.
// also-without: large_buffers,host_addresses
#include "partner.h"

constexpr auto as_file = hipMemHandleTypePosixFileDescriptor;
using Data = hipMemPoolPtrExportData;

static void* as_pointer(int file) { return (void*)(intptr_t)file; }

static hipMemPool_t new_pool(hipMemAllocationHandleType type) {
    hipMemPoolProps properties = {hipMemAllocationTypePinned, type, {hipMemLocationTypeDevice, 0}};
    hipMemPool_t pool;
    HIP_OK(hipMemPoolCreate(&pool, &properties));
    return pool;
}

static u32* from_pool(hipMemPool_t pool, u32 seed) {
    u32* data;
    HIP_OK(hipMallocFromPoolAsync((void**)&data, 4 * lanes, pool, nullptr));
    write_pattern(data, seed);
    return data;
}

static Data data_of(void* pointer) {
    Data data;
    HIP_OK(hipMemPoolExportPointer(&data, pointer));
    return data;
}

static u32* imported(hipMemPool_t pool, Data data) {
    u32* pointer;
    HIP_OK(hipMemPoolImportPointer((void**)&pointer, pool, &data));
    return pointer;
}

CASE(pool_across_processes) {
    Partner child([](Partner& parent) {
        int file = parent.receive_file();
        hipMemPool_t pool;
        HIP_OK(hipMemPoolImportFromShareableHandle(&pool, as_pointer(file), as_file, 0));
        CHECK_EQ(close(file), 0);
        Data data = parent.receive<Data>();
        u32 *first = imported(pool, data), *second = imported(pool, data);
        scale<<<1, lanes>>>(first, 5);
        HIP_OK(hipFreeAsync(first, nullptr));
        finish();
        parent.meet(), parent.meet();
        expect_pattern(second, 1, {5});
        HIP_OK(hipFree(second));
        HIP_GIVES(hipErrorInvalidDevicePointer, hipMemPoolImportPointer((void**)&first, pool, &data));
        HIP_OK(hipMemPoolDestroy(pool));
    });
    CHECK_EQ(attribute(hipDeviceAttributeMemoryPoolSupportedHandleTypes), as_file);
    hipMemPool_t pool = new_pool(as_file);
    int file = -1;
    HIP_OK(hipMemPoolExportToShareableHandle(&file, pool, as_file, 0));
    child.send_file(file);
    CHECK_EQ(close(file), 0);
    u32* data = from_pool(pool, 1);
    child.send(data_of(data));
    child.meet();
    expect_pattern(data, 1, {5});
    // The other process still has it, so the pool must not give it out again.
    HIP_OK(hipFreeAsync(data, nullptr));
    CHECK(from_pool(pool, 2) != data);
    child.meet(), child.join();
}

CASE(pool_arguments) {
    hipMemPool_t pool = new_pool(as_file), other = new_pool(as_file), result;
    int file = -1;
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportToShareableHandle(nullptr, pool, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportToShareableHandle(&file, nullptr, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportToShareableHandle(&file, pool, hipMemHandleTypeNone, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportToShareableHandle(&file, pool, as_file, 1));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportToShareableHandle(&file, new_pool(hipMemHandleTypeNone), as_file, 0));
    HIP_OK(hipMemPoolExportToShareableHandle(&file, pool, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportFromShareableHandle(nullptr, as_pointer(file), as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportFromShareableHandle(&result, as_pointer(file), as_file, 1));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportFromShareableHandle(&result, as_pointer(file), hipMemHandleTypeNone, 0));
    for (int wrong : {0, -1, 1, 999})
        HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportFromShareableHandle(&result, as_pointer(wrong), as_file, 0));

    u32* pointer = from_pool(pool, 1);
    Data data = data_of(pointer), blank = {};
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportPointer(nullptr, pointer));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportPointer(&blank, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolExportPointer(&blank, new_pattern(0)));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportPointer(nullptr, pool, &data));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportPointer((void**)&pointer, pool, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportPointer((void**)&pointer, pool, &blank));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportPointer((void**)&pointer, other, &data));
    // A process can import its own, and one file any number of times.
    for (u32 i = 0; i < 2; i++) HIP_OK(hipMemPoolImportFromShareableHandle(&result, as_pointer(file), as_file, 0));
    expect_pattern(imported(result, data), 1);
    expect_pattern(imported(pool, data), 1);
}

// ---- Virtual memory ----

using Memory = hipMemGenericAllocationHandle_t;

static hipMemAllocationProp properties_of(hipMemAllocationHandleType type) {
    if (!attribute(hipDeviceAttributeVirtualMemoryManagementSupported)) skip("no virtual memory");
    return {hipMemAllocationTypePinned, type, {hipMemLocationTypeDevice, 0}};
}

static size_t two_granules() {
    hipMemAllocationProp properties = properties_of(as_file);
    size_t granule;
    HIP_OK(hipMemGetAllocationGranularity(&granule, &properties, hipMemAllocationGranularityMinimum));
    return 2 * granule;
}

static Memory new_memory(hipMemAllocationHandleType type) {
    hipMemAllocationProp properties = properties_of(type);
    Memory memory;
    HIP_OK(hipMemCreate(&memory, two_granules(), &properties, 0));
    return memory;
}

// The last words of a new mapping.
static u32* mapped_end(Memory memory) {
    char* start;
    hipMemAccessDesc access = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
    HIP_OK(hipMemAddressReserve((void**)&start, two_granules(), 0, nullptr, 0));
    HIP_OK(hipMemMap(start, two_granules(), 0, memory, 0));
    HIP_OK(hipMemSetAccess(start, two_granules(), &access, 1));
    return (u32*)(start + two_granules()) - lanes;
}

static Memory imported(int file) {
    Memory memory;
    HIP_OK(hipMemImportFromShareableHandle(&memory, as_pointer(file), as_file));
    return memory;
}

// The file keeps the memory when its process has ended.
CASE(virtual_memory_across_processes) {
    Partner child([](Partner& parent) {
        Memory memory = new_memory(as_file);
        u32* data = mapped_end(memory);
        write_pattern(data, 1);
        int file = -1;
        HIP_OK(hipMemExportToShareableHandle(&file, memory, as_file, 0));
        HIP_OK(hipMemRelease(memory));
        parent.send_file(file);
        parent.meet();
        expect_pattern(data, 1, {5});
    });
    two_granules();
    int file = child.receive_file();
    Memory memory = imported(file);
    hipMemAllocationProp properties;
    HIP_OK(hipMemGetAllocationPropertiesFromHandle(&properties, memory));
    CHECK_EQ(properties.requestedHandleType, as_file);
    scale<<<1, lanes>>>(mapped_end(memory), 5);
    finish();
    HIP_OK(hipMemRelease(memory));
    child.meet(), child.join();
    memory = imported(file);
    CHECK_EQ(close(file), 0);
    expect_pattern(mapped_end(memory), 1, {5});
}

// Past the driver's largest buffer. Only its last page is touched.
CASE(ipc_handle_of_a_huge_allocation) {
    Partner child([](Partner& parent) {
        u32* last = opened(parent.receive<hipIpcMemHandle_t>());
        scale<<<1, lanes>>>(last, 5);
        expect_pattern(last, 1, {5});
        HIP_OK(hipIpcCloseMemHandle(last));
    });
    u32* data;
    size_t words = 1025 << 20;
    if (hipMalloc(&data, 4 * words) != hipSuccess && hipMalloc(&data, 4 * (words = 257 << 20)) != hipSuccess)
        child.crash(), skip("the device has too little memory");
    write_pattern(data + words - lanes, 1);
    child.send(handle_of(data + words - lanes));
    child.join();
    expect_pattern(data + words - lanes, 1, {5});
}

CASE(virtual_memory_arguments) {
    Memory memory = new_memory(as_file), result;
    int file = -1, of_pool = -1;
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(nullptr, memory, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(&file, nullptr, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(&file, memory, hipMemHandleTypeWin32, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(&file, memory, as_file, 1));
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(&file, new_memory(hipMemHandleTypeNone), as_file, 0));
    HIP_OK(hipMemExportToShareableHandle(&file, memory, as_file, 0));
    HIP_OK(hipMemRelease(memory));
    HIP_GIVES(hipErrorInvalidValue, hipMemExportToShareableHandle(&file, memory, as_file, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemImportFromShareableHandle(nullptr, as_pointer(file), as_file));
    HIP_GIVES(hipErrorNotSupported, hipMemImportFromShareableHandle(&result, as_pointer(file), hipMemHandleTypeWin32));
    HIP_OK(hipMemPoolExportToShareableHandle(&of_pool, new_pool(as_file), as_file, 0));
    for (int wrong : {0, -1, 1, 999, of_pool})
        HIP_GIVES(hipErrorInvalidValue, hipMemImportFromShareableHandle(&result, as_pointer(wrong), as_file));
    hipMemPool_t pool;
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolImportFromShareableHandle(&pool, as_pointer(file), as_file, 0));
}
