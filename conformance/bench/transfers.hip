// The bandwidth of copies and fills.
#include "bench.h"

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 21 : 1 << 28, pitch = 8192, width = 6000, rows = n / pitch;
    const std::vector<unsigned char> source = random_numbers<unsigned char>(n, 1);
    std::vector<unsigned char> pageable(n);
    DeviceArray<unsigned char> from(source), to(n);
    unsigned char* pinned;
    CALL(hipHostMalloc((void**)&pinned, n, 0));

    // `want` gives each byte of `target`, which starts as zeros.
    auto measure = [&](const char* name, unsigned char* target, size_t bytes, auto transfer, auto want) {
        std::vector<unsigned char> got(n);
        CALL(hipMemcpy(target, got.data(), n, hipMemcpyDefault));
        double seconds = bench.time([&] { CALL(transfer()); });
        CALL(hipMemcpy(got.data(), target, n, hipMemcpyDefault));
        for (size_t i = 0; i < n; ++i) expect_near(i, got[i], want(i), 0);
        bench.report_cost(name, seconds, bytes / seconds / 1e9, "GB/s");
    };
    auto copy = [&](const char* name, unsigned char* target, const unsigned char* origin, size_t skip = 0) {
        measure(name, target, n - skip,
                [&] { return hipMemcpyAsync(target, origin + skip, n - skip, hipMemcpyDefault, 0); },
                [&](size_t i) { return i + skip < n ? source[i + skip] : 0; });
    };
    copy("copy on device", to.data, from.data);
    copy("copy, misaligned", to.data, from.data, 3);
    copy("copy to pinned", pinned, from.data);
    copy("copy from pinned", to.data, pinned);
    copy("copy to pageable", pageable.data(), from.data);
    copy("copy from pageable", to.data, source.data());
    measure("copy in 2D", to.data, width * rows,
            [&] { return hipMemcpy2DAsync(to.data, pitch, from.data, pitch, width, rows, hipMemcpyDefault, 0); },
            [&](size_t i) { return i % pitch < width ? source[i] : 0; });
    measure("fill", to.data, n, [&] { return hipMemsetAsync(to.data, 7, n, 0); }, [](size_t) { return 7; });
    measure("fill in 2D", to.data, width * rows, [&] { return hipMemset2DAsync(to.data, pitch, 7, width, rows, 0); },
            [&](size_t i) { return i % pitch < width ? 7 : 0; });
    CALL(hipHostFree(pinned));
}
