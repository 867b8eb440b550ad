// Copies and fills in one and two dimensions, at any offset, between all kinds of memory.
#include "../check.h"

enum Kind { Device, Pageable, Pinned, Managed, Registered };
constexpr Kind kinds[] = {Device, Pageable, Pinned, Managed, Registered};
constexpr const char* names[] = {"device", "pageable", "pinned", "managed", "registered"};

// Memory of one kind, with a model on the host of what it should hold.
struct Region {
    Kind kind;
    size_t size;
    u8 *at, *model;

    SLOW Region(Kind kind, size_t size) : kind(kind), size(size), model(zeroed<u8>(size)) {
        static u32 seed;
        for (size_t i = 0; i < size; i++) model[i] = mix(seed++);
        if (kind == Device) HIP_OK(hipMalloc(&at, size));
        else if (kind == Pinned) HIP_OK(hipHostMalloc(&at, size));
        else if (kind == Managed) HIP_OK(hipMallocManaged(&at, size));
        else at = (u8*)aligned_alloc(4096, (size + 4095) / 4096 * 4096);
        if (kind == Registered) HIP_OK(hipHostRegister(at, size, hipHostRegisterDefault));
        if (kind == Device) HIP_OK(hipMemcpy(at, model, size, hipMemcpyHostToDevice));
        else memcpy(at, model, size);
        finish();
    }

    SLOW void verify(const char* what) {
        finish();
        u8* got = kind == Device ? zeroed<u8>(size) : at;
        if (kind == Device) HIP_OK(hipMemcpy(got, at, size, hipMemcpyDeviceToHost));
        for (size_t i = 0; i < size; i++)
            if (got[i] != model[i]) fail("%s to %s, byte %zu: got %u, wanted %u", what, names[kind], i, got[i], model[i]);
    }
};

static hipMemcpyKind direction(Kind to, Kind from) {
    if (to == Managed || from == Managed) return hipMemcpyDefault;
    return hipMemcpyKind(2 * (from == Device) + (to == Device));
}

constexpr size_t lengths[] = {0, 1, 2, 3, 4, 7, 16, 33, 255, 1024, 4099};

// Each copy has a slot of its own in the destination, so that none hides a mistake of another.
SLOW static void check_copies(hipStream_t stream) {
    for (Kind from_kind : kinds) {
        Region from(from_kind, 4200);
        for (Kind to_kind : kinds) {
            Region to(to_kind, 12000);
            size_t slot = 0;
            for (u32 i = 0; i < 22; i++) {
                size_t length = lengths[i / 2], source = i % 2 ? mix(i + to_kind) % 32 : 16;
                size_t target = slot + (i % 2 ? mix(~i - from_kind) % 16 : 0);
                hipMemcpyKind kind = i % 3 ? direction(to_kind, from_kind) : hipMemcpyDefault;
                if (stream) HIP_OK(hipMemcpyAsync(to.at + target, from.at + source, length, kind, stream));
                else HIP_OK(hipMemcpy(to.at + target, from.at + source, length, kind));
                memcpy(to.model + target, from.model + source, length);
                slot = (target + length + 16) / 16 * 16;
            }
            to.verify(names[from_kind]);
        }
    }
}

CASE(copies_between_all_kinds) { check_copies(nullptr); }
CASE(asynchronous_copies_between_all_kinds) { check_copies(new_stream(hipStreamNonBlocking)); }

CASE(device_copies_at_every_pair_of_offsets) {
    Region from(Device, 200), to(Device, 17 * 17 * 128);
    for (u32 i = 0; i < 17 * 17; i++) {
        size_t source = i % 17, target = i * 128 + i / 17, length = 1 + mix(i) % 100;
        HIP_OK(hipMemcpyDtoD(to.at + target, from.at + source, length));
        memcpy(to.model + target, from.model + source, length);
    }
    to.verify("device");
}

CASE(large_copies) {
    constexpr size_t size = (40 << 20) + 13;
    u8 *in = zeroed<u8>(size), *out = zeroed<u8>(size), *first, *second;
    for (size_t i = 0; i < size; i += 509) in[i] = mix(i) | 1;
    HIP_OK(hipMalloc(&first, size + 1));
    HIP_OK(hipMalloc(&second, size + 6));
    HIP_OK(hipMemcpyHtoD(first + 1, in, size));
    HIP_OK(hipMemcpy(second + 6, first + 1, size, hipMemcpyDeviceToDevice));
    HIP_OK(hipMemset(second + 9, 0x5a, size / 2));
    HIP_OK(hipMemcpyDtoH(out, second + 6, size));
    memset(in + 3, 0x5a, size / 2);
    CHECK_EQ(memcmp(in, out, size), 0);
}

CASE(large_rectangles_of_pageable_memory) {
    constexpr size_t width = 6001, rows = 3000, host_pitch = 6007, pitch = 6016;
    u8 *in = zeroed<u8>(rows * host_pitch), *out = zeroed<u8>(rows * host_pitch), *device;
    for (size_t y = 0; y < rows; y++) memset(in + y * host_pitch + y, mix(y) | 1, width - y);
    HIP_OK(hipMalloc(&device, rows * pitch));
    HIP_OK(hipMemcpy2D(device + 5, pitch, in, host_pitch, width, rows, hipMemcpyHostToDevice));
    HIP_OK(hipMemcpy2D(out, host_pitch, device + 5, pitch, width, rows, hipMemcpyDeviceToHost));
    CHECK_EQ(memcmp(in, out, rows * host_pitch), 0);
}

// An asynchronous copy from pageable memory has read its source by the time that it returns.
CASE(pageable_source_can_be_reused_at_once) {
    hipStream_t stream = new_stream();
    Buffer<u32> out(50 * 100);
    u32 staging[100];
    for (u32 i = 0; i < 50; i++) {
        for (u32 k = 0; k < 100; k++) staging[k] = mix(100 * i + k);
        HIP_OK(hipMemcpyAsync(out.dev + 100 * i, staging, sizeof staging, hipMemcpyHostToDevice, stream));
    }
    out.expect("out", mix);
}

CASE(pinned_source_is_read_in_stream_order) {
    hipStream_t stream = new_stream();
    Buffer<u32> out(1);
    u32* source = coherent<u32>(1);
    HIP_OK(hipLaunchHostFunc(stream, [](void* word) { sleep_ms(30), *(u32*)word = 42; }, source));
    HIP_OK(hipMemcpyAsync(out.dev, source, 4, hipMemcpyHostToDevice, stream));
    out.expect("out", [](u32) { return 42; });
}

CASE(fills) {
    hipStream_t stream = new_stream();
    for (Kind kind : {Device, Pinned, Managed}) {
        Region to(kind, 170000);
        size_t at = 0;
        for (u32 i = 0; i < 11 * 12; i++) {
            size_t count = lengths[i % 11], width = i / 11 % 3 == 0 ? 1 : i / 11 % 3 * 2;
            u32 value = mix(i);
            at = (at + 1 + mix(~i) % 16 + width - 1) / width * width;
            bool later = i % 2;
            if (width == 1 && later) HIP_OK(hipMemsetAsync(to.at + at, value, count, stream));
            else if (width == 1) HIP_OK(i % 4 ? hipMemset(to.at + at, value, count) : hipMemsetD8(to.at + at, value, count));
            else if (width == 2 && later) HIP_OK(hipMemsetD16Async(to.at + at, value, count, stream));
            else if (width == 2) HIP_OK(hipMemsetD16(to.at + at, value, count));
            else if (later) HIP_OK(hipMemsetD32Async(to.at + at, value, count, stream));
            else HIP_OK(hipMemsetD32(to.at + at, value, count));
            for (size_t k = 0; k < count; k++, at += width) memcpy(to.model + at, &value, width);
        }
        to.verify("fill");
    }
}

struct Rectangle {
    size_t width, height, to_pitch, from_pitch, to_offset, from_offset;
};
constexpr Rectangle rectangles[] = {{64, 8, 128, 64, 0, 0},    {13, 21, 17, 29, 1027, 2}, {1, 50, 3, 1, 1501, 7},
                                    {100, 1, 100, 100, 1702, 1}, {40, 9, 40, 40, 1812, 4},  {35, 6, 256, 512, 2304, 0}};

CASE(rectangles_between_all_kinds) {
    hipStream_t stream = new_stream();
    for (Kind from_kind : kinds) {
        Region from(from_kind, 4096);
        for (Kind to_kind : kinds) {
            Region to(to_kind, 4096);
            hipMemcpyKind kind = direction(to_kind, from_kind);
            for (Rectangle r : rectangles) {
                u8 *target = to.at + r.to_offset, *source = from.at + r.from_offset;
                if (r.height % 2) HIP_OK(hipMemcpy2D(target, r.to_pitch, source, r.from_pitch, r.width, r.height, kind));
                else HIP_OK(hipMemcpy2DAsync(target, r.to_pitch, source, r.from_pitch, r.width, r.height, kind, stream));
                for (size_t y = 0; y < r.height; y++)
                    memcpy(to.model + r.to_offset + y * r.to_pitch, from.model + r.from_offset + y * r.from_pitch, r.width);
            }
            to.verify(names[from_kind]);
        }
    }
}

CASE(rectangle_fills) {
    hipStream_t stream = new_stream();
    Region to(Device, 4096);
    for (Rectangle r : rectangles) {
        int value = 0x100 + r.width;
        if (r.height % 2) HIP_OK(hipMemset2D(to.at + r.to_offset, r.to_pitch, value, r.width, r.height));
        else HIP_OK(hipMemset2DAsync(to.at + r.to_offset, r.to_pitch, value, r.width, r.height, stream));
        for (size_t y = 0; y < r.height; y++) memset(to.model + r.to_offset + y * r.to_pitch, value, r.width);
    }
    to.verify("fill");
}

CASE(pitched_memory_with_more_than_65535_rows) {
    constexpr size_t width = 5, height = 66000;
    u8* pitched;
    size_t pitch = 0;
    HIP_OK(hipMallocPitch((void**)&pitched, &pitch, width, height));
    CHECK(pitch >= width && pitch % 4 == 0);
    Buffer<u8> in(width * height, mix), out(width * height);
    HIP_OK(hipMemcpy2D(pitched, pitch, in.dev, width, width, height, hipMemcpyDeviceToDevice));
    HIP_OK(hipMemset2D(pitched + 1, pitch, 9, 2, height));
    HIP_OK(hipMemcpy2D(out.dev, width, pitched, pitch, width, height, hipMemcpyDeviceToDevice));
    out.expect("out", [](u32 i) { return i % width == 1 || i % width == 2 ? 9 : mix(i); });
    HIP_OK(hipFree(pitched));
}

CASE(refused_copies_change_nothing) {
    Region to(Device, 1000), from(Pageable, 2000);
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(to.at + 1, from.at, 1000, hipMemcpyHostToDevice));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(from.at, to.at, 1001, hipMemcpyDeviceToHost));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(nullptr, from.at, 4, hipMemcpyHostToDevice));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy(to.at, nullptr, 4, hipMemcpyHostToDevice));
    HIP_GIVES(hipErrorInvalidMemcpyDirection, hipMemcpy(to.at, from.at, 4, hipMemcpyKind(7)));
    HIP_GIVES(hipErrorInvalidValue, hipMemset(to.at + 999, 0, 2));
    HIP_GIVES(hipErrorInvalidValue, hipMemset(nullptr, 0, 4));
    HIP_GIVES(hipErrorInvalidPitchValue, hipMemcpy2D(to.at, 10, from.at, 20, 11, 2, hipMemcpyHostToDevice));
    to.verify("nothing");
    from.verify("nothing");
}
