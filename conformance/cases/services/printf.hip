// printf in kernels, through hostcalls and through a buffer.
// variants: -O3 | -O3 --offload-arch=gfx1100 -mcode-object-version=4 | -O3 --offload-arch=gfx1100 -mprintf-kind=buffered
// slow: O3:formats HIPVK_DISABLE version=4 :no_line_is_lost

#include "capture.h"

#define FORMATS "%d %+5i|%-4u|%#x %llX %hhd %c%% %8.3f %e %g [%*.*s] %s %p: a text long enough to take several calls\n"
#define VALUES(n, text)                                                                                          \
    -n, n, 2u * n, 37 * n, 0x123456789abcull * n, (i8)(40 * n), 'a' + n, n / 3.0f, n * 1e100, 0.25 * n, n + 2, 4, \
        text, "12345678", (void*)(size_t)n

__global__ void print_formats(int n, const char* text) { printf(FORMATS, VALUES(n, text)); }

CASE(formats_as_the_host_does) {
    Buffer<char> text(9, [](u32 i) { return "a string"[i]; });
    char wanted[300];
    snprintf(wanted, sizeof wanted, "before\n" FORMATS "after\n", VALUES(7, text.host));
    check_text(printed_by([&] {
        printf("before\n");
        print_formats<<<1, 1>>>(7, text.dev);
        (void)hipStreamSynchronize(nullptr);
        printf("after\n");
    }), wanted);
}

__global__ void print_ids(const char* format, u32 every) {
    if (global_id() % every == 0) printf(format, global_id());
}

// Each multiple of `every` below `threads` must stand on `times` lines.
SLOW void check_ids(char* text, u32 threads, u32 every, u32 times) {
    u32* seen = zeroed<u32>(threads);
    for (char* line = strtok(text, "\n"); line; line = strtok(nullptr, "\n")) {
        u32 id, length = 0;
        if (sscanf(line, "id %u.%n", &id, &length) == 1 && length == strlen(line) && id < threads) seen[id]++;
        else fail("a broken line: %s", line);
    }
    for (u32 id = 0; id < threads; id++) check_element(seen[id], id % every ? 0 : times, "lines", id);
}

struct IdFormat : Buffer<char> {
    IdFormat() : Buffer(8, [](u32 i) { return "id %u.\n"[i]; }) {}
};

CASE(no_line_is_lost_from_thousands_of_waves) {
    IdFormat format;
    check_ids(printed_by([&] { print_ids<<<512, 256>>>(format.dev, 23); }), 512 * 256, 23, 1);
}

CASE(every_lane_on_several_streams) {
    IdFormat format;
    hipStream_t streams[] = {new_stream(), new_stream(), new_stream()};
    check_ids(printed_by([&] {
        for (u32 i = 0; i < 9; i++) print_ids<<<2, 256, 0, streams[i % 3]>>>(format.dev, 1);
    }), 512, 1, 9);
}

CASE(works_after_a_reset) {
    for (u32 round = 0; round < 2; round++) {
        HIP_OK(hipDeviceReset());
        IdFormat format;
        check_ids(printed_by([&] { print_ids<<<1, 256>>>(format.dev, 100); }), 256, 100, 1);
    }
}

CASE(buffer_size_is_kept) {
    size_t size = 0;
    HIP_OK(hipDeviceSetLimit(hipLimitPrintfFifoSize, 3 << 20));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceSetLimit(hipLimitPrintfFifoSize, size_t(1) << 50));
    HIP_OK(hipDeviceGetLimit(&size, hipLimitPrintfFifoSize));
    CHECK_EQ(size, 3 << 20);
}
