// Virtual memory: reserving addresses, and mapping memory into them.
// devices: 2
// no-parallel: :memory_and_addresses_come_back
// also-without: host_addresses,vulkan_1_3
#include "../devices.h"

using Handle = hipMemGenericAllocationHandle_t;

__global__ void transform(u32* data) { data[global_id()] = data[global_id()] * 3 + 1; }

static hipMemAllocationProp on(int device) {
    hipMemAllocationProp properties = {};
    properties.type = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, device};
    return properties;
}

static size_t granule() {
    if (!attribute(hipDeviceAttributeVirtualMemoryManagementSupported)) skip("no virtual memory");
    size_t least = 0, best = 0;
    hipMemAllocationProp properties = on(0);
    HIP_OK(hipMemGetAllocationGranularity(&least, &properties, hipMemAllocationGranularityMinimum));
    HIP_OK(hipMemGetAllocationGranularity(&best, &properties, hipMemAllocationGranularityRecommended));
    CHECK(least >= 4096 && best % least == 0);
    return least;
}

static Handle create(size_t size, int device = 0) {
    Handle handle;
    hipMemAllocationProp properties = on(device);
    HIP_OK(hipMemCreate(&handle, size, &properties, 0));
    return handle;
}

static u8* reserve(size_t size, size_t alignment = 0) {
    void* range;
    HIP_OK(hipMemAddressReserve(&range, size, alignment, nullptr, 0));
    return (u8*)range;
}

static hipError_t grant(u8* at, size_t size, int device = 0, hipMemAccessFlags flags = hipMemAccessFlagsProtReadWrite) {
    hipMemAccessDesc access = {{hipMemLocationTypeDevice, device}, flags};
    return hipMemSetAccess(at, size, &access, 1);
}

static void map(u8* at, size_t size, Handle handle, int device = 0) {
    HIP_OK(hipMemMap(at, size, 0, handle, 0));
    HIP_OK(grant(at, size, device));
}

static u32 word_at(const u8* at) {
    u32 word = 0;
    HIP_OK(hipMemcpy(&word, at, 4, hipMemcpyDefault));
    return word;
}

static size_t free_bytes() {
    size_t bytes, total;
    HIP_OK(hipMemGetInfo(&bytes, &total));
    return bytes;
}

CASE(adjacent_mappings_are_one_range) {
    size_t part = granule(), words = 3 * part / 4;
    u8* range = reserve(5 * part, 4096) + part;
    CHECK_EQ(uintptr_t(range) % 4096, 0);
    for (u32 i : {2, 0, 1}) {
        Handle handle = create(part);
        HIP_OK(hipMemMap(range + i * part, part, 0, handle, 0));
        HIP_OK(hipMemRelease(handle));
    }
    HIP_OK(grant(range, 3 * part));

    Buffer<u32> data(words, mix);
    HIP_OK(hipMemcpy(range, data.host, data.bytes(), hipMemcpyHostToDevice));
    transform<<<words / 64, 64>>>((u32*)range);
    HIP_OK(hipMemsetD32(range + part - 8, 7, 4));
    HIP_OK(hipMemset2D(range + 400, part, 0, 4, 3));
    HIP_OK(hipMemcpy(data.dev, range, data.bytes(), hipMemcpyDeviceToDevice));
    data.expect("data", [&](u32 i) { return i - (part / 4 - 2) < 4 ? 7 : i % (part / 4) == 100 ? 0 : mix(i) * 3 + 1; });
    CHECK_EQ(word_at(range + part - 2), 7 << 16);

    hipPointerAttribute_t about;
    void* base;
    size_t size;
    HIP_OK(hipPointerGetAttributes(&about, range + part + 5));
    CHECK(about.type == hipMemoryTypeDevice && about.devicePointer == range + part + 5 && !about.hostPointer);
    HIP_OK(hipMemGetAddressRange(&base, &size, range + part + 5));
    CHECK(base == range + part && size == part);

    // A gap or a vacant address is neither device nor host memory.
    HIP_GIVES(hipErrorInvalidValue, hipMemset(range, 0, 3 * part + 1));
    HIP_OK(hipMemUnmap(range + part, part));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(data.dev, range, data.bytes(), hipMemcpyDefault));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(data.dev, range + part, 4, hipMemcpyDefault));
    HIP_GIVES(hipErrorInvalidValue, hipMemUnmap(range, 3 * part));
    CHECK_EQ(word_at(range + 2 * part), mix(part / 2) * 3 + 1);
    map(range + part, part, create(part));
    HIP_OK(hipMemUnmap(range, 3 * part));
    HIP_OK(hipMemAddressFree(range - part, 5 * part));
}

CASE(one_handle_at_two_addresses) {
    size_t part = granule();
    Handle handle = create(2 * part), found;
    u8 *whole = reserve(2 * part), *start = reserve(part);
    map(whole, 2 * part, handle);
    map(start, part, handle);
    HIP_OK(hipMemsetD32(whole, 5, part / 2));
    transform<<<1, 1>>>((u32*)start);
    CHECK_EQ(word_at(whole), 16);

    // The contents belong to the handle, which a mapping keeps.
    HIP_OK(hipMemRelease(handle));
    HIP_GIVES(hipErrorInvalidValue, hipMemRelease(handle));
    HIP_OK(hipMemUnmap(whole, 2 * part));
    HIP_OK(hipMemRetainAllocationHandle(&found, start + 9));
    CHECK_EQ(found, handle);
    HIP_OK(hipMemUnmap(start, part));
    map(whole, 2 * part, found);
    CHECK(word_at(whole) == 16 && word_at(whole + part) == 5);

    hipMemAllocationProp properties;
    HIP_OK(hipMemGetAllocationPropertiesFromHandle(&properties, found));
    CHECK(properties.type == hipMemAllocationTypePinned && properties.location.type == hipMemLocationTypeDevice);
    CHECK(properties.location.id == 0 && properties.requestedHandleType == hipMemHandleTypeNone);
}

CASE(access_is_kept_and_checked) {
    size_t part = granule();
    u8* range = reserve(2 * part);
    HIP_OK(hipMemMap(range, part, 0, create(part), 0));
    auto access = [&] {
        unsigned long long flags = 9;
        hipMemLocation location = {hipMemLocationTypeDevice, 0};
        HIP_OK(hipMemGetAccess(&flags, &location, range + part - 1));
        HIP_GIVES(hipErrorInvalidValue, hipMemGetAccess(&flags, &location, range + part));
        return flags;
    };
    CHECK_EQ(access(), hipMemAccessFlagsProtNone);
    HIP_GIVES(hipErrorInvalidValue, hipMemset(range, 1, 4));
    HIP_OK(grant(range, part));
    HIP_OK(hipMemset(range, 1, 4));
    HIP_OK(grant(range, part, 0, hipMemAccessFlagsProtRead));
    HIP_GIVES(hipErrorInvalidValue, hipMemset(range, 2, 4));
    CHECK_EQ(word_at(range), 0x01010101);

    HIP_GIVES(hipErrorInvalidValue, grant(range, 2 * part));
    HIP_GIVES(hipErrorInvalidValue, grant(range, part - 1));
    HIP_GIVES(hipErrorInvalidValue, grant(range + 1, part));
    HIP_GIVES(hipErrorInvalidValue, grant(range, part, device_count()));
    HIP_GIVES(hipErrorInvalidValue, grant(range, part, 0, hipMemAccessFlags(2)));
    CHECK_EQ(access(), hipMemAccessFlagsProtRead);
}

CASE(bad_arguments_change_nothing) {
    size_t part = granule();
    Handle handle = create(2 * part), other;
    u8* range = reserve(3 * part);
    void* unused;
    hipMemAllocationProp properties = on(0), nowhere = on(-1);
    map(range + part, part, handle);
    HIP_OK(hipMemsetD32(range + part, 77, 1));

    HIP_GIVES(hipErrorInvalidValue, hipMemCreate(&other, part - 1, &properties, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemCreate(&other, part, &nowhere, 0));
    HIP_GIVES(hipErrorOutOfMemory, hipMemCreate(&other, -part, &properties, 0));
    for (size_t size : {size_t(0), part - 1, -part, size_t(1) << 60})
        HIP_GIVES(hipErrorOutOfMemory, hipMemAddressReserve(&unused, size, 0, nullptr, 0));
    HIP_GIVES(hipErrorOutOfMemory, hipMemAddressReserve(&unused, part, 3, nullptr, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range, 2 * part, 0, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range + 2 * part, 2 * part, 0, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range, part, part, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range, 0, 0, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range + 4, part - 4, 0, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(range, part, 0, Handle(range), 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemMap(reserve(3 * part), 3 * part, 0, handle, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemUnmap(range + part, part / 2));
    HIP_GIVES(hipErrorInvalidValue, hipMemUnmap(range + part, SIZE_MAX));
    HIP_GIVES(hipErrorInvalidValue, hipFree(range + part));
    HIP_GIVES(hipErrorInvalidValue, hipFreeAsync(range + part, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipMemRetainAllocationHandle(&other, range));
    HIP_GIVES(hipErrorInvalidValue, hipMemAddressFree(range, 3 * part));
    CHECK_EQ(word_at(range + part), 77);

    HIP_OK(hipMemUnmap(range + part, part));
    HIP_GIVES(hipErrorInvalidValue, hipMemAddressFree(range, part));
    HIP_OK(hipMemAddressFree(range, 3 * part));
    HIP_GIVES(hipErrorInvalidValue, hipMemAddressFree(range, 3 * part));
}

CASE(memory_and_addresses_come_back) {
    size_t part = (64 << 20) / granule() * granule(), before = free_bytes();
    for (u32 round = 0; round < 5; round++) {
        u8* range = reserve(16 * part);
        Handle handle = create(part);
        map(range + 15 * part, part, handle);
        HIP_OK(hipMemRelease(handle));
        CHECK(free_bytes() < before - part / 2);
        HIP_OK(hipMemUnmap(range + 15 * part, part));
        HIP_OK(hipMemAddressFree(range, 16 * part));
        CHECK(free_bytes() > before - part / 2);
    }
    Handle handle = create(part);
    u8* range = reserve(part);
    map(range, part, handle);
    HIP_OK(hipDeviceReset());
    CHECK(free_bytes() > before - part / 2);
    HIP_GIVES(hipErrorInvalidValue, hipMemRelease(handle));
    HIP_GIVES(hipErrorInvalidValue, hipMemset(range, 0, 4));
}

// Allocators reserve more than the device has, and map as they grow.
CASE(a_vast_reservation) {
    size_t part = granule(), size = size_t(64) << 30;
    u8* range;
    hipError_t status = hipMemAddressReserve((void**)&range, size, 2 << 20, nullptr, 0);
    if (status == hipErrorOutOfMemory && attribute(hipDeviceAttributeIntegrated)) skip("too few addresses");
    HIP_OK(status);
    CHECK_EQ(uintptr_t(range) % (2 << 20), 0);
    for (u8* at : {range, range + size / 2 - part, range + size - 2 * part}) {
        map(at, 2 * part, create(2 * part));
        HIP_OK(hipMemsetD32(at, (at - range) / part, part / 2));
        transform<<<1, 1>>>((u32*)(at + part));
        CHECK_EQ(word_at(at + part), u32((at - range) / part * 3 + 1));
    }
}

__global__ void fetch(hipTextureObject_t texture, u32* out, int index) {
#ifndef __HIP_NO_IMAGE_SUPPORT
    *out = tex1Dfetch<u32>(texture, index);
#endif
}

CASE(textures_and_arrays_cross_mappings) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no textures");
    size_t part = granule();
    u8* range = reserve(2 * part);
    for (u8* at : {range, range + part}) map(at, part, create(part));
    Buffer<u32> data(2, mix);
    hipChannelFormatDesc format = hipCreateChannelDesc<u32>();
    hipArray_t array;
    HIP_OK(hipMallocArray(&array, &format, 2, 1));
    HIP_OK(hipMemcpy2DToArray(array, 0, 0, data.host, 8, 8, 1, hipMemcpyHostToDevice));
    HIP_OK(hipMemcpy2DFromArray(range + part - 4, 8, array, 0, 0, 8, 1, hipMemcpyDeviceToDevice));
    hipResourceDesc resource = {hipResourceTypeLinear};
    resource.res.linear = {range, format, 2 * part};
    hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    HIP_OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    fetch<<<1, 1>>>(texture, data.dev, part / 4);
    data.expect("data", [](u32) { return mix(1); });
}

CASE(unmapping_waits_for_work_in_flight) {
    size_t part = granule();
    u8* range = reserve(part);
    Handle handle = create(part);
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    map(range, part, handle);
    HIP_OK(hipLaunchHostFunc(stream, [](void*) { sleep_ms(50); }, nullptr));
    HIP_OK(hipMemsetD32Async(range, 2, 1, stream));
    transform<<<1, 1, 0, stream>>>((u32*)range);
    HIP_OK(hipMemUnmap(range, part));
    map(range, part, handle);
    CHECK_EQ(word_at(range), 7);
}

CASE(memory_of_two_devices) {
    need_devices(2);
    size_t part = granule();
    int peers = 0;
    HIP_OK(hipDeviceCanAccessPeer(&peers, 0, 1));
    u8 *first = reserve(2 * part), *second = first + part;
    Handle theirs = create(part, 1);
    map(first, part, create(part));
    if (!peers) {
        HIP_GIVES(hipErrorInvalidDevice, grant(first, part, 1));
        HIP_GIVES(hipErrorNotSupported, hipMemMap(second, part, 0, theirs, 0));
        OnDevice other(1);
        second = reserve(part);
    }
    map(second, part, theirs, 1);
    HIP_OK(hipMemsetD32(first, 4, part / 4));
    HIP_OK(hipMemcpyPeer(second, 1, first, 0, part));
    CHECK_EQ(word_at(second + part - 4), 4);
    if (!peers) return;
    HIP_OK(grant(second, part, 0));
    transform<<<1, 2>>>((u32*)second - 1);
    CHECK_EQ(word_at(second - 2), 13 << 16);
}
