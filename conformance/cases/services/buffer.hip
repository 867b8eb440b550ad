// The end of printf's buffer.
// variants: -O3 -mprintf-kind=buffered

#include "capture.h"

// A record is a control word, the format's hash and the argument.
constexpr u32 SIZE = 256 << 10, RECORD = 4 + 8 + 8, LINES = 16384;

__global__ void print_all(u32* accepted) {
    if (printf("%05u\n", global_id()) == 0) atomicAdd(accepted, 1);
}

CASE(takes_what_fits_and_says_that_it_is_full) {
    Buffer<u32> accepted(1, [](u32) { return 0u; });
    HIP_OK(hipDeviceSetLimit(hipLimitPrintfFifoSize, SIZE));
    Capture errors(stderr);
    char* text = printed_by([&] { print_all<<<LINES / 256, 256>>>(accepted.dev); });
    CHECK(strstr(errors.end(), "hipLimitPrintfFifoSize"));
    accepted.download();
    CHECK(accepted[0] <= SIZE / RECORD && accepted[0] >= SIZE / RECORD - 1);
    CHECK_EQ(strlen(text), 6 * accepted[0]);
}
