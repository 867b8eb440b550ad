// Single allocations that are larger than a driver's buffers, or than 32 bits can count.
// also-without: large_buffers large_buffers,host_addresses
// slow: all_of
// no-parallel: :edges_past
#include "../check.h"

constexpr size_t GiB = size_t(1) << 30, stride = GiB / 4;

// Each thread takes a word on one side of a multiple of the stride.
__global__ void transform_edges(u8* data) {
    u32* word = (u32*)(data + (blockIdx.x + 1) * stride) - 1 + threadIdx.x;
    *word = *word * 3 + 1;
}

static size_t free_bytes() {
    size_t bytes, total;
    HIP_OK(hipMemGetInfo(&bytes, &total));
    return bytes;
}

// A discrete GPU has no excuse but its size.
static u8* allocate(size_t size) {
    if (free_bytes() < 2 * size) skip("too little memory");
    u8* data;
    hipError_t status = hipMalloc(&data, size);
    if (status == hipErrorOutOfMemory && size > 2 * GiB && attribute(hipDeviceAttributeIntegrated)) skip("too large");
    HIP_OK(status);
    return data;
}

static u32 word_at(const u8* at) {
    u32 word = 0;
    HIP_OK(hipMemcpy(&word, at, 4, hipMemcpyDeviceToHost));
    return word;
}

// Touches few pages, so it is quick on any device.
static void check_edges(size_t size) {
    size_t before = free_bytes(), edges = size / stride - 1, known;
    u8* data = allocate(size);
    CHECK(free_bytes() < before - size / 2);
    HIP_OK(hipMemPtrGetInfo(data + size - 1, &known));
    CHECK_EQ(known, size);
    for (u32 edge = 0; edge < edges; edge++) {
        u32 words[] = {mix(4 * edge), mix(4 * edge + 1), mix(4 * edge + 2), mix(4 * edge + 3)};
        HIP_OK(hipMemcpy(data + (edge + 1) * stride - 8, words, 16, hipMemcpyHostToDevice));
    }
    transform_edges<<<edges, 2>>>(data);
    HIP_OK(hipMemset2D(data + stride + 4, stride, 1, 4, edges));
    Buffer<u32> gathered(4 * edges);
    HIP_OK(hipMemcpy2D(gathered.dev, 16, data + stride - 8, stride, 16, edges, hipMemcpyDeviceToDevice));
    gathered.expect("gathered", [](u32 i) { return i % 4 == 0 ? mix(i) : i % 4 == 3 ? 0x01010101 : mix(i) * 3 + 1; });

    HIP_OK(hipMemsetD32(data + size - stride - 4, 0x11223344, 2));
    HIP_OK(hipMemcpy(data + size - 4, data + size - stride - 2, 4, hipMemcpyDeviceToDevice));
    CHECK_EQ(word_at(data + size - 4), 0x33441122);
    HIP_GIVES(hipErrorInvalidValue, hipMemset(data + size - 4, 0, 5));
    HIP_OK(hipFree(data));
    if (size > 4 * GiB) CHECK(free_bytes() > before - size / 2);
}

CASE(edges_past_1_gib) { check_edges(GiB + stride); }
CASE(edges_past_4_gib) { check_edges(4 * GiB + stride); }

CASE(managed_past_2_gib) {
    constexpr size_t size = 2 * GiB + stride;
    u8* data;
    if (free_bytes() < 2 * size || !attribute(hipDeviceAttributeIntegrated)) skip("it would pin too much");
    if (hipMallocManaged(&data, size) == hipErrorOutOfMemory) skip("too large");
    u32* last = (u32*)(data + size - stride);
    last[0] = 4;
    HIP_OK(hipMemcpy(last - 1, last, 4, hipMemcpyDefault));
    transform_edges<<<size / stride - 1, 1>>>(data);
    finish();
    CHECK(last[-1] == 13 && last[0] == 4);
    HIP_OK(hipFree(data));
}

// Copies, fills and a kernel, on host memory of each kind.
CASE(all_of_host_memory_past_4_gib) {
    constexpr size_t size = 4 * GiB + 2 * stride, edges = size / stride - 1;
    if (attribute(hipDeviceAttributeIntegrated)) skip("it would pin too much");
    u8* copy = allocate(size);
    for (int kind = 0; kind < 3; kind++) {
        u8 *host = kind == 2 ? (u8*)malloc(size) : nullptr, *seen;
        hipError_t status = kind == 0 ? hipHostMalloc(&host, size) : kind == 1 ? hipMallocManaged(&host, size) : hipHostRegister(host, size, 0);
        if (status == hipErrorOutOfMemory) skip("too large");
        HIP_OK(status);
        HIP_OK(hipHostGetDevicePointer((void**)&seen, host, 0));
        auto edge = [&](size_t index) { return (u32*)(host + (index + 1) * stride); };
        HIP_OK(hipMemset(host, 1, size));
        for (u32 i = 0; i < edges; i++) *edge(i) = mix(i);
        transform_edges<<<edges, 2>>>(seen);
        HIP_OK(hipMemcpy(copy, host, size, hipMemcpyDefault));
        for (u32 i = 0; i < edges; i++) {
            CHECK(edge(i)[-1] == 0x03030304 && edge(i)[0] == mix(i) * 3 + 1 && edge(i)[1] == 0x01010101);
            HIP_OK(hipMemcpy(edge(i) + 1, copy + (i + 1) * stride, 4, hipMemcpyDefault));
            CHECK_EQ(edge(i)[1], mix(i) * 3 + 1);
        }
        HIP_OK(kind == 2 ? hipHostUnregister(host) : hipFree(host));
        if (kind == 2) free(host);
    }
}

// One fill and one copy of nearly all of it, to the host and back.
static void check_all(size_t size) {
    if (attribute(hipDeviceAttributeIntegrated) && free_bytes() < 8 * size) skip("too little memory");
    u8 *data = allocate(size), *host = (u8*)malloc(size);
    HIP_OK(hipMemsetD32(data, 0x01020304, size / 4));
    transform_edges<<<size / stride - 1, 2>>>(data);
    HIP_OK(hipMemcpy(host, data, size, hipMemcpyDeviceToHost));
    for (size_t at = 0; at < size; at += at % 4096 ? 4 : 4092) {
        bool on_edge = (at + 4) % stride < 8 && at > 0 && at < size - 4;
        check_element(*(u32*)(host + at), on_edge ? 0x01020304 * 3 + 1 : 0x01020304, "filled", at);
        *(u32*)(host + at) = at / 4;
    }
    HIP_OK(hipMemcpy(data, host, size, hipMemcpyHostToDevice));
    // Lavapipe's sparse address space has room for only one.
    u8* other;
    if (hipMalloc(&other, size) == hipSuccess) {
        HIP_OK(hipMemcpy(other + 16, data, size - 16, hipMemcpyDeviceToDevice));
        HIP_OK(hipMemset(data, 0, size));
        HIP_OK(hipMemcpy(data, other + 16, size - 16, hipMemcpyDeviceToDevice));
    } else {
        CHECK(attribute(hipDeviceAttributeIntegrated));
    }
    for (size_t at = 4096; at < size; at += stride / 4) CHECK(word_at(data + at) == at / 4 && word_at(data + at - 4) == at / 4 - 1);
}

CASE(all_of_1_gib) { check_all(GiB + stride); }
CASE(all_of_4_gib) { check_all(4 * GiB + stride); }
