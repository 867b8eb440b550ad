// What ROCm 7.1 added for memory: batches of copies, fills of rows, and locations. Also synchronous memory.
#include "../by_name.h"

enum Order : u32 { in_stream = 1, during_call, any_time };

struct Attributes {
    Order order;
    hipMemLocation from, to;
    u32 flags;
};

// The older header's enumeration has no value for the host.
struct Location {
    u32 type;
    int id;
};

constexpr Location host_location = {2, 0}, first_device = {hipMemLocationTypeDevice, 0};

CASE(linear_copies) {
    Buffer<u8> from(100, mix), to(100, zero);
    u8 *pinned = coherent<u8>(10), pageable[3] = {1, 2, 3};
    memset(pinned, 7, 10);
    void *targets[] = {to.dev + 1, to.dev + 50, to.dev + 60}, *sources[] = {from.dev + 3, pageable, pinned};
    size_t sizes[] = {40, 3, 10}, firsts[] = {0, 2}, failed = 0;
    Attributes attributes[] = {{in_stream}, {during_call}};
    hipStream_t stream = new_stream();
    auto batch = [&](size_t count, size_t groups) {
        return call_by_name("hipMemcpyBatchAsync", targets, sources, sizes, count, attributes, firsts, groups, &failed, stream);
    };

    sizes[1] = 1000;
    HIP_GIVES(hipErrorInvalidValue, batch(3, 0));
    CHECK_EQ(failed, 1);
    sizes[1] = 3;
    HIP_GIVES(hipErrorInvalidValue, batch(0, 0));
    HIP_GIVES(hipErrorInvalidValue, batch(2, 2));
    CHECK_EQ(failed, SIZE_MAX);
    to.expect("untouched", zero);

    HIP_OK(batch(2, 0));
    HIP_OK(hipLaunchHostFunc(stream, [](void*) { sleep_ms(50); }, nullptr));
    targets[1] = to.dev + 53, sources[1] = to.dev + 50;
    HIP_OK(batch(3, 2));
    memset(pinned, 0, 10);
    to.expect("to", [](u32 i) { return i - 1 < 40 ? mix(i + 2) : i - 50 < 6 ? (i - 50) % 3 + 1 : i - 60 < 10 ? 7 : 0; });
}

struct Operand {
    enum : u32 { pointer = 1, array } type;
    void* handle;
    // A pointer's row length and layer height, or the offset in an array.
    size_t numbers[3];
};

struct Operation {
    Operand from, to;
    hipExtent extent;
    Order order;
    u32 flags;
};

CASE(box_copies) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no arrays");
    Buffer<u32> from(64, mix), to(16, zero);
    hipArray_t array;
    hipChannelFormatDesc format = hipCreateChannelDesc<u32>();
    HIP_OK(hipMalloc3DArray(&array, &format, {3, 3, 3}, 0));
    Operand inside = {Operand::array, array, {1, 1, 1}};
    Operation operations[] = {{{Operand::pointer, from.dev, {4, 4}}, inside, {2, 2, 2}, in_stream},
                              {inside, {Operand::pointer, to.dev}, {2, 2, 2}, in_stream},
                              {{Operand::pointer, from.host, {16, 4}}, {Operand::pointer, to.dev + 8}, {8, 2, 2}, any_time}};
    size_t failed = 0;
    auto batch = [&](u64 flags) {
        return call_by_name("hipMemcpy3DBatchAsync", size_t(3), operations, &failed, flags, hipStream_t(nullptr));
    };
    HIP_GIVES(hipErrorInvalidValue, batch(1));
    operations[2].order = Order(0);
    HIP_GIVES(hipErrorInvalidValue, batch(0));
    CHECK_EQ(failed, 2);
    to.expect("untouched", zero);
    operations[2].order = any_time;
    HIP_OK(batch(0));
    to.expect("to", [](u32 i) { return mix((i & 1) + (i & 2) * 2 + (i & 4) * 4); });
}

// AMD's runtime takes the width in bytes, whatever its header says.
template <class T> static void check_rows(const char* blocking, const char* async, T first, T second) {
    constexpr size_t pitch = 12 * sizeof(T), width = 5 * sizeof(T), rows = 3;
    Buffer<T> data(48, zero);
    HIP_OK(call_by_name(blocking, data.dev + 1, pitch, first, width, rows));
    HIP_OK(call_by_name(async, data.dev + 7, pitch, second, width, rows, new_stream()));
    HIP_GIVES(hipErrorInvalidValue, call_by_name(blocking, data.dev, width, first, pitch, rows));
    HIP_GIVES(hipErrorInvalidValue, call_by_name(blocking, data.dev, pitch, first, width, 100 * rows));
    data.expect(blocking, [&](u32 i) { return i >= 36 || i % 6 == 0 ? 0 : i % 12 < 6 ? first : second; });
}

CASE(fills_of_rows) {
    check_rows<u8>("hipMemsetD2D8", "hipMemsetD2D8Async", 0x81, 0x92);
    check_rows<u16>("hipMemsetD2D16", "hipMemsetD2D16Async", 0x8102, 0x9304);
    check_rows<u32>("hipMemsetD2D32", "hipMemsetD2D32Async", 0x81020304, 0x95060708);
}

CASE(advice_with_locations) {
    constexpr size_t size = 8192;
    void* memory;
    HIP_OK(hipMallocManaged(&memory, size));
    auto ask = [&](hipMemRangeAttribute which) {
        int value = 99;
        HIP_OK(hipMemRangeGetAttribute(&value, 4, which, memory, size));
        return value;
    };
    auto prefer = [&](Location at) {
        return call_by_name("hipMemAdvise_v2", memory, size, hipMemAdviseSetPreferredLocation, at);
    };
    auto prefetch = [&](Location to, u32 flags) {
        return call_by_name("hipMemPrefetchAsync_v2", memory, size, to, flags, hipStream_t(nullptr));
    };
    HIP_OK(prefer(host_location));
    HIP_OK(prefetch(first_device, 0));
    HIP_GIVES(hipErrorInvalidValue, prefer({hipMemLocationTypeInvalid, 0}));
    HIP_GIVES(hipErrorInvalidValue, prefetch(host_location, 1));
    HIP_GIVES(hipErrorInvalidDevice, prefetch({hipMemLocationTypeDevice, -1}, 0));
    finish();
    CHECK(ask(hipMemRangeAttributePreferredLocation) == hipCpuDeviceId && ask(hipMemRangeAttributeLastPrefetchLocation) == 0);
    HIP_OK(prefer(first_device));
    HIP_OK(prefetch(host_location, 0));
    finish();
    CHECK(ask(hipMemRangeAttributePreferredLocation) == 0 && ask(hipMemRangeAttributeLastPrefetchLocation) == hipCpuDeviceId);
}

CASE(synchronous_memory) {
    Buffer<u32> data(2, mix);
    u32 on = 1, seen = 0;
    HIP_GIVES(hipErrorInvalidValue, hipPointerSetAttribute(&on, HIP_POINTER_ATTRIBUTE_MAPPED, data.dev));
    HIP_GIVES(hipErrorInvalidDevicePointer, hipPointerSetAttribute(&on, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, &seen));
    HIP_OK(hipPointerSetAttribute(&on, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, data.dev + 1));
    HIP_OK(hipPointerGetAttribute(&seen, HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS, data.dev));
    CHECK_EQ(seen, 1);
    HIP_OK(hipLaunchHostFunc(nullptr, [](void*) { sleep_ms(50); }, nullptr));
    HIP_OK(hipMemcpy(data.dev, data.dev + 1, 4, hipMemcpyDeviceToDevice));
    HIP_OK(hipStreamQuery(nullptr));
    data.expect("data", [](u32) { return mix(1); });
}
