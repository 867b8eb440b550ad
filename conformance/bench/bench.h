// What every benchmark shares: device arrays, timing, checking and `main`. A benchmark defines `run`.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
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

template <class T> struct DeviceArray {
    T* data;
    size_t size;

    explicit DeviceArray(size_t count) : size(count) {
        CALL(hipMalloc(&data, size * sizeof(T)));
        CALL(hipMemset(data, 0, size * sizeof(T)));
    }
    explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
        CALL(hipMemcpy(data, host.data(), size * sizeof(T), hipMemcpyHostToDevice));
    }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { CALL(hipFree(data)); }

    std::vector<T> read() const {
        std::vector<T> host(size);
        CALL(hipMemcpy(host.data(), data, size * sizeof(T), hipMemcpyDeviceToHost));
        return host;
    }
};

// Numbers in [0, 1) that are the same under every compiler.
inline std::vector<float> random_floats(size_t count, unsigned long long seed) {
    std::vector<float> values(count);
    for (float& value : values) {
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        value = float(seed >> 40) / 16777216.0f;
    }
    return values;
}

inline void expect_near(size_t index, double got, double want, double tolerance) {
    if (std::fabs(got - want) <= tolerance) return;
    std::fprintf(stderr, "wrong result: element %zu is %.9g, the host has %.9g\n", index, got, want);
    std::exit(1);
}

struct Bench {
    const char* device;
    // Sizes that a CPU driver finishes in moments.
    bool small;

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
        batch(1);
        int calls = 1;
        while (batch(calls) < 0.05) calls *= 2;
        std::vector<double> times(small ? 3 : 9);
        for (double& each : times) each = batch(calls) / calls;
        std::sort(times.begin(), times.end());
        return times[times.size() / 2];
    }

    // Call this after checking the result. Ratios come from `seconds`; `value` is for people to read.
    void report(const char* name, double seconds, double value, const char* unit) const {
        std::printf(R"({"name": "%s", "device": "%s", "small": %s, "seconds": %g, "value": %g, "unit": "%s"})" "\n",
                    name, device, small ? "true" : "false", seconds, value, unit);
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
