// A prefix sum of 32-bit integers.
#include "scan.h"

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 16 : 1 << 26;
    std::vector<unsigned> host = random_numbers<unsigned>(n, 1), want(n);
    DeviceArray<unsigned> in(host), out(n);
    Scan scan(n);

    double seconds = bench.time([&] { scan(out.data, in.data); });

    for (size_t i = 1; i < n; ++i) want[i] = want[i - 1] + host[i - 1];
    expect_equal(out.read(), want);
    bench.report("scan", seconds, n / seconds / 1e9, "Gitems/s");
}
