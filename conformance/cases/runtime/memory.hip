// Each kind of memory: allocating it, using it from a kernel, and asking about it.
#include "../check.h"

__global__ void transform(u32* data) { data[global_id()] = data[global_id()] * 3 + 1; }

// The host writes through one pointer and a kernel works through the other.
static void check_shared(u32* host, u32* device) {
    for (u32 round = 0; round < 2; round++) {
        for (u32 i = 0; i < 3000; i++) host[i] = mix(i + round);
        transform<<<30, 100>>>(device);
        finish();
        for (u32 i = 0; i < 3000; i++) check_element(host[i], mix(i + round) * 3 + 1, "host", i);
    }
}

static hipPointerAttribute_t about(const void* pointer) {
    hipPointerAttribute_t attributes;
    HIP_OK(hipPointerGetAttributes(&attributes, pointer));
    return attributes;
}

CASE(device_allocations_are_aligned_and_apart) {
    constexpr u32 count = 300;
    u8* blocks[count] = {};
    size_t sizes[count];
    // Every later round frees a third of the blocks and allocates others in their place.
    for (u32 round = 0; round < 3; round++) {
        for (u32 i = 0; i < count; i++) {
            if (round > 0 && mix(i + round * count) % 3 != 0) continue;
            HIP_OK(hipFree(blocks[i]));
            sizes[i] = 1 + (mix(~i - round * count) >> (13 + i % 19));
            HIP_OK(hipMalloc(&blocks[i], sizes[i]));
            CHECK_EQ(uintptr_t(blocks[i]) % 256, 0);
            HIP_OK(hipMemset(blocks[i], i % 251, sizes[i]));
        }
    }
    u8* copy = zeroed<u8>(1 << 19);
    for (u32 i = 0; i < count; i++) {
        HIP_OK(hipMemcpy(copy, blocks[i], sizes[i], hipMemcpyDeviceToHost));
        if (copy[0] != i % 251 || memcmp(copy, copy + 1, sizes[i] - 1)) fail("block %u was overwritten", i);
        HIP_OK(hipFree(blocks[i]));
    }
}

CASE(allocation_sizes) {
    void* memory = &memory;
    HIP_OK(hipMalloc(&memory, 0));
    CHECK_EQ(memory, nullptr);
    HIP_GIVES(hipErrorOutOfMemory, hipMalloc(&memory, size_t(1) << 50));
    HIP_GIVES(hipErrorOutOfMemory, hipMalloc(&memory, SIZE_MAX));
    HIP_GIVES(hipErrorInvalidValue, hipMalloc((void**)nullptr, 4));
    size_t free_bytes = 0, total = 0;
    HIP_OK(hipMemGetInfo(&free_bytes, &total));
    CHECK(free_bytes > 0 && free_bytes <= total);
    // Freed memory must come back: together these are more than the device has.
    for (size_t used = 0; used < total + total / 4; used += 1 << 28) {
        HIP_OK(hipMalloc(&memory, 1 << 28));
        HIP_OK(hipFree(memory));
    }
}

CASE(pinned) {
    for (unsigned flags : {hipHostMallocDefault, hipHostMallocMapped, hipHostMallocCoherent}) {
        u32 *host, *device;
        HIP_OK(hipHostMalloc(&host, 4 * 3001, flags));
        HIP_OK(hipHostGetDevicePointer((void**)&device, host + 1, 0));
        CHECK_EQ(device, host + 1);
        check_shared(host + 1, device);
        HIP_OK(hipHostFree(host));
    }
}

CASE(managed) {
    u32* memory;
    HIP_OK(hipMallocManaged(&memory, 4 * 3000));
    check_shared(memory, memory);
    HIP_OK(hipMemset(memory + 10, 1, 4));
    finish();
    CHECK_EQ(memory[10], 0x01010101);
    HIP_OK(hipFree(memory));
}

CASE(registered) {
    // Neither end is on a page boundary, and the bytes around the range stay the program's own.
    u32 *block = zeroed<u32>(3010), *host = block + 5, *device;
    for (u32 round = 0; round < 2; round++) {
        host[0] = 77;
        HIP_OK(hipHostRegister(host, 4 * 3000, hipHostRegisterMapped));
        CHECK_EQ(host[0], 77);
        HIP_OK(hipHostGetDevicePointer((void**)&device, host, 0));
        block[4] = block[3005] = 99 + round;
        check_shared(host, device);
        HIP_OK(hipHostUnregister(host));
        CHECK_EQ(host[2999], mix(3000) * 3 + 1);
        CHECK(block[4] == 99 + round && block[3005] == 99 + round);
    }
    HIP_GIVES(hipErrorHostMemoryNotRegistered, hipHostUnregister(host));
}

CASE(registered_twice) {
    u32 *host = zeroed<u32>(6000), *first, *second, *overlapping;
    HIP_OK(hipHostRegister(host, 4 * 3000, hipHostRegisterDefault));
    HIP_OK(hipHostGetDevicePointer((void**)&first, host, 0));
    HIP_OK(hipHostRegister(host, 4, hipHostRegisterDefault));
    HIP_OK(hipHostRegister(host + 2999, 4 * 3000, hipHostRegisterDefault));
    HIP_OK(hipHostGetDevicePointer((void**)&second, host, 0));
    HIP_OK(hipHostGetDevicePointer((void**)&overlapping, host + 2999, 0));
    check_shared(host, first);
    check_shared(host, second);
    CHECK_EQ(about(host + 2000).type, hipMemoryTypeHost);
    HIP_OK(hipHostUnregister(host));
    CHECK_EQ(about(first).type, hipMemoryTypeUnregistered);
    HIP_GIVES(hipErrorHostMemoryNotRegistered, hipHostUnregister(host));
    check_shared(host + 2999, overlapping);
    HIP_OK(hipHostUnregister(host + 2999));
    HIP_GIVES(hipErrorInvalidValue, hipHostRegister(coherent<u32>(1), 4, hipHostRegisterDefault));
}

struct Link {
    Link* next;
    u32 value;
};

__global__ void number(Link* link) {
    for (u32 value = 1; link; link = link->next) link->value = value++;
}

CASE(pointers_between_kinds) {
    Link *pinned = coherent<Link>(1), *managed;
    HIP_OK(hipMallocManaged(&managed, sizeof *managed));
    Buffer<Link> device(1, [&](u32) { return Link{pinned, 0}; });
    pinned->next = managed;
    managed->next = nullptr;
    number<<<1, 1>>>(device.dev);
    device.download();
    CHECK_EQ(device[0].value, 1);
    CHECK_EQ(pinned->value, 2);
    CHECK_EQ(managed->value, 3);
    HIP_OK(hipFree(managed));
}

CASE(pointer_attributes) {
    u8 *device, *managed, *pinned = coherent<u8>(1000), *plain = zeroed<u8>(1000);
    HIP_OK(hipMalloc(&device, 1000));
    HIP_OK(hipMallocManaged(&managed, 1000));
    CHECK_EQ(about(device + 999).type, hipMemoryTypeDevice);
    CHECK_EQ(about(device + 999).devicePointer, device + 999);
    CHECK_EQ(about(device).hostPointer, nullptr);
    CHECK_EQ(about(device).device, 0);
    CHECK_EQ(about(pinned + 7).type, hipMemoryTypeHost);
    CHECK_EQ(about(pinned + 7).hostPointer, pinned + 7);
    CHECK_EQ(about(managed + 1).type, hipMemoryTypeManaged);
    CHECK_EQ(about(managed + 1).isManaged, 1);
    CHECK_EQ(about(plain).type, hipMemoryTypeUnregistered);
    HIP_OK(hipHostRegister(plain, 1000, hipHostRegisterDefault));
    CHECK_EQ(about(plain + 3).type, hipMemoryTypeHost);
    CHECK_EQ(about(plain + 3).hostPointer, plain + 3);
    HIP_OK(hipHostUnregister(plain));

    hipDeviceptr_t base = nullptr;
    size_t size = 0;
    HIP_OK(hipMemGetAddressRange(&base, &size, device + 500));
    CHECK_EQ(base, device);
    CHECK_EQ(size, 1000);
    HIP_OK(hipFree(managed));
    HIP_OK(hipFree(device));
    CHECK_EQ(about(device).type, hipMemoryTypeUnregistered);
}

CASE(free_waits_for_work_in_flight) {
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    u32 *temporary, *out = coherent<u32>(1000);
    HIP_OK(hipMalloc(&temporary, 4000));
    HIP_OK(hipLaunchHostFunc(stream, [](void*) { sleep_ms(50); }, nullptr));
    HIP_OK(hipMemsetAsync(temporary, 1, 4000, stream));
    transform<<<10, 100, 0, stream>>>(temporary);
    HIP_OK(hipMemcpyAsync(out, temporary, 4000, hipMemcpyDeviceToHost, stream));
    HIP_OK(hipFree(temporary));
    for (u32 i = 0; i < 1000; i++) check_element(out[i], 0x03030304, "out", i);
}

struct Mailbox {
    u32 question, asked, answer, answered, result;
};

__global__ void ask_the_host(Mailbox* box) {
    box->question = 20;
    __hip_atomic_store(&box->asked, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
    for (u32 turn = 0; turn < 1 << 27; turn++) {
        if (!__hip_atomic_load(&box->answered, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM)) continue;
        box->result = box->answer + 1;
        return;
    }
}

CASE(running_kernel_talks_to_the_host) {
    Mailbox* box = coherent<Mailbox>(1);
    ask_the_host<<<1, 1>>>(box);
    HIP_OK(hipGetLastError());
    for (double start = now_ms(); !__atomic_load_n(&box->asked, __ATOMIC_ACQUIRE) && now_ms() - start < 20000;) sleep_ms(1);
    box->answer = 2 * box->question;
    __atomic_store_n(&box->answered, 1, __ATOMIC_RELEASE);
    finish();
    CHECK_EQ(box->result, 41);
}
