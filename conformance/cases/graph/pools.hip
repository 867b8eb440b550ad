// Stream-ordered allocation: when a pool may reuse memory, and what it counts and keeps.
// no-checker: allocation_follows_the_stream reuse_across_streams a_full_pool_makes_the_stream_wait
#include "graph.h"

constexpr size_t MIB = 1 << 20;

SLOW static hipMemPool_t new_pool(size_t limit = 0) {
    hipMemPoolProps properties = pool_properties();
    properties.maxSize = limit;
    hipMemPool_t pool;
    HIP_OK(hipMemPoolCreate(&pool, &properties));
    return pool;
}

SLOW static u64 get(hipMemPool_t pool, hipMemPoolAttr attribute) {
    u64 value = 0;
    HIP_OK(hipMemPoolGetAttribute(pool, attribute, &value));
    return value;
}

SLOW static void set(hipMemPool_t pool, hipMemPoolAttr attribute, u64 value) {
    HIP_OK(hipMemPoolSetAttribute(pool, attribute, &value));
    CHECK_EQ(get(pool, attribute), value);
}

SLOW static u32* take(hipMemPool_t pool, size_t size, hipStream_t stream) {
    void* memory;
    HIP_OK(hipMallocFromPoolAsync(&memory, size, pool, stream));
    return (u32*)memory;
}

CASE(allocation_follows_the_stream) {
    Buffer<u32> total(N, zero);
    hipStream_t stream = new_stream(), other = new_stream();
    u32 *memory[3], *elsewhere, *plain;
    HIP_OK(hipMalloc(&plain, BYTES));
    Gate gate(stream);
    for (u32 i = 0; i < 3; i++) {
        HIP_OK(hipMallocAsync(&memory[i], BYTES, stream));
        HIP_OK(hipMemsetD32Async(memory[i], 1 << i, N, stream));
        sum<<<N / 64, 64, 0, stream>>>(total.dev, total.dev, memory[i]);
        HIP_OK(hipFreeAsync(memory[i], stream));
    }
    CHECK(memory[1] == memory[0] && memory[2] == memory[0]);
    HIP_GIVES(hipErrorInvalidValue, hipFreeAsync(memory[0], stream));
    launch_step(stream, plain, 1);
    HIP_OK(hipFreeAsync(plain, stream));
    HIP_OK(hipMallocAsync(&elsewhere, BYTES, other));
    CHECK(elsewhere != memory[0] && elsewhere != plain);
    gate.open();
    total.expect("total", all(7));
    HIP_OK(hipFree(elsewhere));
    HIP_OK(hipMallocAsync(&elsewhere, 0, stream));
    CHECK(elsewhere == nullptr);
    HIP_GIVES(hipErrorOutOfMemory, hipMallocAsync(&elsewhere, ~size_t(0), stream));
}

CASE(reuse_across_streams) {
    hipStream_t first = new_stream(), second = new_stream();
    hipEvent_t event = new_event();
    for (auto policy : {hipMemPoolReuseFollowEventDependencies, hipMemPoolReuseAllowOpportunistic}) {
        for (bool allowed : {true, false}) {
            hipMemPool_t pool = new_pool();
            set(pool, hipMemPoolAttrReleaseThreshold, ~0ull);
            set(pool, policy, allowed);
            Gate gate(first);
            u32* memory = take(pool, MIB, first);
            HIP_OK(hipFreeAsync(memory, first));
            if (policy == hipMemPoolReuseFollowEventDependencies) {
                HIP_OK(hipEventRecord(event, first));
                HIP_OK(hipStreamWaitEvent(second, event, 0));
            } else {
                gate.open();
                finish();
            }
            CHECK_EQ(take(pool, MIB, second) == memory, allowed);
            gate.open();
            finish();
        }
    }
}

CASE(a_full_pool_makes_the_stream_wait) {
    hipMemPool_t pool = new_pool(MIB);
    hipStream_t first = new_stream(), second = new_stream();
    Gate gate(first);
    u32* memory = take(pool, MIB, first);
    void* refused;
    HIP_GIVES(hipErrorOutOfMemory, hipMallocFromPoolAsync(&refused, MIB, pool, second));
    HIP_OK(hipFreeAsync(memory, first));
    set(pool, hipMemPoolReuseAllowInternalDependencies, 0);
    HIP_GIVES(hipErrorOutOfMemory, hipMallocFromPoolAsync(&refused, MIB, pool, second));
    set(pool, hipMemPoolReuseAllowInternalDependencies, 1);
    CHECK(take(pool, MIB, second) == memory);
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(second));
    gate.open();
    finish();
}

CASE(counters_threshold_and_trimming) {
    hipMemPool_t pool = new_pool();
    hipStream_t stream = new_stream();
    set(pool, hipMemPoolAttrReleaseThreshold, 3 * MIB);
    u32* memory[4];
    for (auto& one : memory) one = take(pool, MIB, stream);
    CHECK_EQ(get(pool, hipMemPoolAttrUsedMemCurrent), 4 * MIB);
    for (u32 i = 1; i < 4; i++) HIP_OK(hipFreeAsync(memory[i], stream));
    CHECK_EQ(get(pool, hipMemPoolAttrReservedMemCurrent), 4 * MIB);
    HIP_OK(hipStreamSynchronize(stream));
    CHECK_EQ(get(pool, hipMemPoolAttrReservedMemCurrent), 3 * MIB);
    HIP_OK(hipMemPoolTrimTo(pool, 2 * MIB));
    CHECK_EQ(get(pool, hipMemPoolAttrReservedMemCurrent), 2 * MIB);
    HIP_OK(hipMemPoolTrimTo(pool, 0));
    CHECK(get(pool, hipMemPoolAttrReservedMemCurrent) == MIB && get(pool, hipMemPoolAttrUsedMemCurrent) == MIB);
    for (auto high : {hipMemPoolAttrUsedMemHigh, hipMemPoolAttrReservedMemHigh}) {
        u64 value = get(pool, high);
        CHECK_EQ(value, 4 * MIB);
        HIP_GIVES(hipErrorInvalidValue, hipMemPoolSetAttribute(pool, high, &value));
        set(pool, high, 0);
    }
}

CASE(the_devices_pools) {
    CHECK_EQ(attribute(hipDeviceAttributeMemoryPoolsSupported), 1);
    hipMemPool_t standard, current, pool = new_pool();
    HIP_OK(hipDeviceGetDefaultMemPool(&standard, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolDestroy(standard));
    HIP_OK(hipDeviceSetMemPool(0, pool));
    HIP_OK(hipDeviceGetMemPool(&current, 0));
    CHECK(current == pool);
    u32 *memory, value = 0;
    HIP_OK(hipMallocAsync(&memory, MIB, nullptr));
    CHECK(get(pool, hipMemPoolAttrUsedMemCurrent) == MIB && get(standard, hipMemPoolAttrUsedMemCurrent) == 0);

    hipMemAccessDesc access = {{hipMemLocationTypeDevice, 0}, hipMemAccessFlagsProtReadWrite};
    hipMemAccessFlags flags;
    HIP_OK(hipMemPoolSetAccess(pool, &access, 1));
    access.flags = hipMemAccessFlagsProtNone;
    HIP_GIVES(hipErrorInvalidDevice, hipMemPoolSetAccess(pool, &access, 1));
    HIP_OK(hipMemPoolGetAccess(&flags, pool, &access.location));
    CHECK_EQ(flags, hipMemAccessFlagsProtReadWrite);

    // An allocation outlives its pool.
    HIP_OK(hipMemPoolDestroy(pool));
    HIP_GIVES(hipErrorInvalidValue, hipMemPoolDestroy(pool));
    HIP_OK(hipDeviceGetMemPool(&current, 0));
    CHECK(current == standard);
    HIP_OK(hipMemsetD32(memory, 5, 1));
    HIP_OK(hipMemcpy(&value, memory, 4, hipMemcpyDeviceToHost));
    CHECK_EQ(value, 5);
    HIP_OK(hipFreeAsync(memory, nullptr));

    HIP_OK(hipMallocAsync(&memory, MIB, nullptr));
    HIP_OK(hipDeviceReset());
    HIP_OK(hipDeviceGetDefaultMemPool(&standard, 0));
    CHECK_EQ(get(standard, hipMemPoolAttrReservedMemCurrent), 0);
    HIP_GIVES(hipErrorInvalidValue, hipFreeAsync(memory, nullptr));
}

CASE(a_reset_restores_the_default_pool) {
    hipMemPool_t pool;
    u64 threshold = MIB;
    int opportunistic = 0;
    HIP_OK(hipDeviceGetDefaultMemPool(&pool, 0));
    HIP_OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
    HIP_OK(hipMemPoolSetAttribute(pool, hipMemPoolReuseAllowOpportunistic, &opportunistic));
    HIP_OK(hipDeviceReset());
    HIP_OK(hipDeviceGetDefaultMemPool(&pool, 0));
    HIP_OK(hipMemPoolGetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
    HIP_OK(hipMemPoolGetAttribute(pool, hipMemPoolReuseAllowOpportunistic, &opportunistic));
    CHECK(threshold == 0 && opportunistic == 1);
}
