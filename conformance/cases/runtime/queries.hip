// Settings that can be read back, occupancy, hints about managed memory, and driver-style calls.
#include "../check.h"

__global__ __launch_bounds__(256) void reverse(u32* data) {
    __shared__ u32 shared[256];
    shared[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
}

CASE(flags_and_limits_are_kept) {
    unsigned flags;
    HIP_OK(hipSetDeviceFlags(hipDeviceScheduleBlockingSync));
    HIP_GIVES(hipErrorInvalidValue, hipSetDeviceFlags(hipDeviceScheduleSpin | hipDeviceScheduleYield));
    HIP_OK(hipGetDeviceFlags(&flags));
    CHECK_EQ(flags, hipDeviceScheduleBlockingSync);
    size_t stack;
    HIP_OK(hipDeviceSetLimit(hipLimitStackSize, 4096));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceSetLimit(hipLimitStackSize, size_t(1) << 40));
    HIP_GIVES(hipErrorUnsupportedLimit, hipDeviceSetLimit(hipLimit_t(-1), 4096));
    HIP_OK(hipDeviceGetLimit(&stack, hipLimitStackSize));
    CHECK_EQ(stack, 4096);
}

CASE(the_size_of_a_range_takes_32_bits) {
    Buffer<u32> buffer(25);
    u32 size[] = {0, 7}, mode = 9;
    HIP_OK(hipPointerGetAttribute(size, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, buffer.dev));
    CHECK(size[0] >= 100 && size[1] == 7);
    HIP_OK(hipMemRangeGetAttribute(&mode, sizeof mode, hipMemRangeAttributeCoherencyMode, buffer.dev, 4));
    CHECK_EQ(mode, hipMemRangeCoherencyModeCoarseGrain);
    HIP_GIVES(hipErrorInvalidValue, hipMemAdvise(buffer.dev, 4, hipMemAdviseSetReadMostly, 0));
}

CASE(only_memory_from_a_pool_names_one) {
    Buffer<u32> plain(1);
    hipMemPool_t pool, seen = nullptr;
    void* pooled;
    HIP_GIVES(hipErrorNotSupported, hipPointerGetAttribute(&seen, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, plain.dev));
    HIP_OK(hipDeviceGetDefaultMemPool(&pool, 0));
    HIP_OK(hipMallocAsync(&pooled, 4, nullptr));
    HIP_OK(hipPointerGetAttribute(&seen, HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, pooled));
    CHECK(seen == pool);
}

CASE(device_is_found_by_its_bus) {
    char id[32];
    int found = -1, major, minor;
    HIP_OK(hipDeviceGetPCIBusId(id, sizeof id, 0));
    HIP_OK(hipDeviceGetByPCIBusId(&found, id));
    CHECK_EQ(found, 0);
    HIP_GIVES(hipErrorInvalidValue, hipDeviceGetByPCIBusId(&found, "ffff:ff:1f.0"));
    HIP_OK(hipDeviceComputeCapability(&major, &minor, 0));
    CHECK_EQ(major, attribute(hipDeviceAttributeComputeCapabilityMajor));
    CHECK_EQ(minor, attribute(hipDeviceAttributeComputeCapabilityMinor));
}

CASE(occupancy_fits_the_device) {
    int lds = attribute(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor), blocks, grid, block;
    HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, 0));
    CHECK(blocks > 0 && blocks * 256 <= attribute(hipDeviceAttributeMaxThreadsPerMultiProcessor));
    HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, lds / 2));
    CHECK_EQ(blocks, 1);
    HIP_OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, reverse, 0, 128));
    CHECK(grid >= attribute(hipDeviceAttributeMultiprocessorCount) && block > 0 && block <= 128);

    hipFuncAttributes attributes;
    HIP_OK(hipFuncSetAttribute((const void*)reverse, hipFuncAttributeMaxDynamicSharedMemorySize, 2000));
    HIP_OK(hipFuncGetAttributes(&attributes, (const void*)reverse));
    CHECK_EQ(attributes.sharedSizeBytes, 1024);
    CHECK_EQ(attributes.maxDynamicSharedSizeBytes, 2000);
}

CASE(hints_hold_for_their_pages) {
    constexpr size_t part = 1 << 16;
    u32* data;
    HIP_OK(hipMallocManaged(&data, 2 * part));
    auto ask = [&](hipMemRangeAttribute which, size_t size) {
        int value = 99;
        HIP_OK(hipMemRangeGetAttribute(&value, sizeof value, which, data, size));
        return value;
    };
    for (u32 i = 0; i < 256; i++) data[i] = i;
    CHECK_EQ(ask(hipMemRangeAttributeLastPrefetchLocation, part), hipInvalidDeviceId);
    HIP_OK(hipMemAdvise(data, part, hipMemAdviseSetReadMostly, 0));
    HIP_OK(hipMemAdvise(data, part, hipMemAdviseSetPreferredLocation, hipCpuDeviceId));
    HIP_OK(hipMemAdvise(data, part, hipMemAdviseSetAccessedBy, 0));
    HIP_OK(hipMemPrefetchAsync(data, part, 0, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipMemPrefetchAsync(data, 2 * part + 1, 0, nullptr));
    reverse<<<1, 256>>>(data);
    finish();
    for (u32 i = 0; i < 256; i++) CHECK_EQ(data[i], 255 - i);
    CHECK_EQ(ask(hipMemRangeAttributeReadMostly, part), 1);
    CHECK_EQ(ask(hipMemRangeAttributeReadMostly, 2 * part), 0);
    CHECK_EQ(ask(hipMemRangeAttributePreferredLocation, part), hipCpuDeviceId);
    CHECK_EQ(ask(hipMemRangeAttributeLastPrefetchLocation, part), 0);
    CHECK_EQ(ask(hipMemRangeAttributeAccessedBy, part), 0);
}

CASE(one_attribute_of_a_pointer) {
    Buffer<u32> data(100);
    void* start;
    size_t size;
    unsigned type;
    HIP_OK(hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, data.dev + 7));
    HIP_OK(hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, data.dev + 7));
    HIP_OK(hipMemPtrGetInfo(data.dev, &size));
    CHECK_EQ(start, data.dev);
    CHECK_EQ(type, hipMemoryTypeDevice);
    CHECK_EQ(size, data.bytes() + data.guard);
}

CASE(described_copy_at_offsets) {
    u8 source[10][40];
    for (u32 i = 0; i < 400; i++) source[i / 40][i % 40] = mix(i);
    Buffer<u8> target(64 * 8, zero);
    hip_Memcpy2D copy = {};
    copy.srcMemoryType = hipMemoryTypeHost, copy.srcHost = source, copy.srcPitch = 40;
    copy.dstMemoryType = hipMemoryTypeDevice, copy.dstDevice = target.dev, copy.dstPitch = 64;
    copy.srcXInBytes = 3, copy.srcY = 4, copy.dstXInBytes = 9, copy.dstY = 1;
    copy.WidthInBytes = 37, copy.Height = 6;
    HIP_OK(hipMemcpyParam2D(&copy));
    target.expect("target", [&](u32 i) {
        u32 x = i % 64 - 9, y = i / 64 - 1;
        return x < 37 && y < 6 ? source[y + 4][x + 3] : 0;
    });
}

CASE(fine_grained_device_memory) {
    u32* data;
    Buffer<u32> values(256, mix);
    HIP_OK(hipExtMallocWithFlags((void**)&data, 1024, hipDeviceMallocFinegrained));
    HIP_OK(hipMemcpy(data, values.host, 1024, hipMemcpyHostToDevice));
    reverse<<<1, 256>>>(data);
    HIP_OK(hipMemcpy(values.dev, data, 1024, hipMemcpyDeviceToDevice));
    values.expect("values", [](u32 i) { return mix(255 - i); });
    HIP_OK(hipFree(data));
}
