// What every benchmark shares: device arrays, timing, checking and `main`. A benchmark defines `run`.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "gpu.h"

#define CALL(call)                                                                                    \
    do {                                                                                              \
        hipError_t status = (call);                                                                   \
        if (status != hipSuccess) {                                                                   \
            std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, hipGetErrorString(status));       \
            std::exit(1);                                                                             \
        }                                                                                             \
    } while (0)

// With BENCH_TURNS set to a file, programs run side by side and time one at a time, briefly. Copies to set up and check
// wait meanwhile.
struct Turn {
    static const char* file() { return std::getenv("BENCH_TURNS"); }
    int lock = file() ? open(file(), O_RDONLY | O_CLOEXEC) : -1;

    explicit Turn(int kind = LOCK_SH) {
        if (lock >= 0) flock(lock, kind);
    }
    Turn(const Turn&) = delete;
    ~Turn() {
        if (lock >= 0) close(lock);
    }
};

template <class T> struct DeviceArray {
    T* data;
    size_t size;

    explicit DeviceArray(size_t count) : size(count) {
        Turn turn;
        CALL(hipMalloc(&data, size * sizeof(T)));
        CALL(hipMemset(data, 0, size * sizeof(T)));
    }
    explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
        Turn turn;
        CALL(hipMemcpy(data, host.data(), size * sizeof(T), hipMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { CALL(hipFree(data)); }

    std::vector<T> read() const {
        std::vector<T> host(size);
        Turn turn;
        CALL(hipMemcpy(host.data(), data, size * sizeof(T), hipMemcpyDeviceToHost));
        return host;
    }
};

// Numbers that are the same under every compiler: floats in [0, 1), or integers with all their bits random.
template <class T = float> std::vector<T> random_numbers(size_t count, unsigned long long seed) {
    std::vector<T> values(count);
    for (T& value : values) {
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        value = std::is_integral<T>::value ? T(seed >> 32) : T((seed >> 40) / 16777216.0);
    }
    return values;
}

inline void expect_near(size_t index, double got, double want, double tolerance) {
    if (std::fabs(got - want) <= tolerance) return;
    std::fprintf(stderr, "wrong result: element %zu is %.9g, the host has %.9g\n", index, got, want);
    std::exit(1);
}

template <class T> void expect_equal(const std::vector<T>& got, const std::vector<T>& want) {
    for (size_t i = 0; i < want.size(); ++i) expect_near(i, got.at(i), want[i], 0);
}

__device__ inline int global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The first lane gets the sum.
__device__ inline float warp_sum(float value) {
    for (int delta = warpSize / 2; delta > 0; delta /= 2) value += __shfl_down(value, delta);
    return value;
}

struct Bench {
    const char* device;
    // Sizes that a CPU driver finishes in moments.
    bool small;

    bool brief() const { return small || Turn::file(); }

    // Seconds for one call of `launch`: the median of several batches, each ended by a wait.
    // The host's clock times them, so that neither runtime's own timestamps have to be trusted.
    template <class Launch> double time(Launch launch) const {
        auto batch = [&](int calls) {
            auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < calls; ++i) launch();
            CALL(hipGetLastError());
            CALL(hipDeviceSynchronize());
            return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        };
        // The first launch compiles. Growing the batch then warms the device up.
        Turn(), batch(1);
        Turn turn(LOCK_EX);
        int calls = 1;
        while (batch(calls) < (brief() ? 0.01 : 0.05)) calls *= 2;
        return median([&] { return batch(calls) / calls; });
    }

    template <class Measure> double median(Measure measure) const {
        std::vector<double> times(brief() ? 3 : 9);
        for (double& each : times) each = measure();
        std::sort(times.begin(), times.end());
        return times[times.size() / 2];
    }

    // Call these after checking the result. Ratios come from `seconds`; `value` is for people to read.
    void report(const char* name, double seconds, double value, const char* unit, bool kernel = true) const {
        std::printf(R"({"name": "%s", "device": "%s", "small": %s, "kernel": %s, )", name, device,
                    small ? "true" : "false", kernel ? "true" : "false");
        std::printf(R"("seconds": %g, "value": %g, "unit": "%s"})" "\n", seconds, value, unit);
    }

    // For a cost of the runtime, which stays out of the kernels' geometric mean.
    void report_cost(const char* name, double seconds, double value, const char* unit) const {
        report(name, seconds, value, unit, false);
    }
};

void run(const Bench& bench);

int main(int argc, char** argv) {
    bool small = argc == 2 && std::strcmp(argv[1], "--small") == 0;
    if (argc > 1 && !small) {
        std::fprintf(stderr, "usage: %s [--small]\n", argv[0]);
        return 2;
    }
    hipDeviceProp_t device;
    CALL(hipGetDeviceProperties(&device, 0));
    run(Bench{device.name, small || std::strstr(device.name, "llvmpipe") != nullptr});
    return 0;
}
