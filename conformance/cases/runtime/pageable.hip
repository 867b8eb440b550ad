// Kernels and hints on memory from malloc, where the device says that it can use such memory.
// also-without: host_addresses
#include "../check.h"

#include <sys/mman.h>

__global__ void transform(u32* data) { data[global_id()] = data[global_id()] * 3 + 1; }

CASE(works_as_managed_memory_or_is_refused) {
    constexpr size_t page = 4096;
    u8* data = (u8*)mmap(nullptr, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    hipError_t status = attribute(hipDeviceAttributePageableMemoryAccess) ? hipSuccess : hipErrorInvalidValue;
    HIP_GIVES(status, hipMemAdvise(data + page, 2 * page, hipMemAdviseSetPreferredLocation, 0));
    HIP_GIVES(status, hipMemPrefetchAsync(data, page, 0, nullptr));
    HIP_GIVES(status, hipStreamAttachMemAsync(nullptr, data, page, hipMemAttachGlobal));
    HIP_GIVES(hipErrorInvalidValue, hipStreamAttachMemAsync(nullptr, data, 0, hipMemAttachGlobal));
    if (status != hipSuccess) return;

    u32* words = (u32*)data;
    for (u32 i = 0; i < 100; i++) words[i] = mix(i);
    transform<<<1, 100>>>(words);
    finish();
    for (u32 i = 0; i < 100; i++) check_element(words[i], mix(i) * 3 + 1, "words", i);

    int locations[3];
    for (size_t first : {0, 1, 2}) {
        HIP_OK(hipMemRangeGetAttribute(locations, 4, hipMemRangeAttributePreferredLocation, data + first * page, 2 * page));
        CHECK_EQ(locations[0], first == 1 ? 0 : hipInvalidDeviceId);
    }
    for (int location : {hipCpuDeviceId, 0}) HIP_OK(hipMemAdvise(data, page, hipMemAdviseSetAccessedBy, location));
    HIP_OK(hipMemRangeGetAttribute(locations, sizeof locations, hipMemRangeAttributeAccessedBy, data, page));
    CHECK(locations[0] == 0 && locations[1] == hipCpuDeviceId && locations[2] == hipInvalidDeviceId);
    munmap(data + 3 * page, page);
    HIP_GIVES(hipErrorInvalidValue, hipMemAdvise(data, 4 * page, hipMemAdviseSetReadMostly, 0));
}

CASE(xnack_is_on_only_where_it_is_true) {
    setenv("HSA_XNACK", "1", 1);
    restart_with("HIPVK_ARCH", "gfx1010");
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    CHECK(!strcmp(properties.gcnArchName, properties.pageableMemoryAccess ? "gfx1010:xnack+" : "gfx1010"));
}
