// Compares the numbers from a prebuilt librocrand.so.1 (rocRAND 5.3) with its own generators compiled for the host.
// This file is plain C++: all device code comes from the library.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <rocrand/rocrand.h>

#define FQUALIFIERS inline
#include <rocrand/rocrand_mrg32k3a.h>
#include <rocrand/rocrand_philox4x32_10.h>
#include <rocrand/rocrand_xorwow.h>

namespace {

// Both HIP and rocRAND return 0 for success.
#define CALL(call)                                                                        \
    do {                                                                                  \
        if (int status = (call)) {                                                        \
            std::fprintf(stderr, "line %d: %s returned %d\n", __LINE__, #call, status);   \
            std::exit(1);                                                                 \
        }                                                                                 \
    } while (0)

constexpr unsigned long long seed = 0x0123456789abcdefULL;
// XORWOW and MRG32k3a deal their output round-robin from this many subsequences. Philox has one.
constexpr size_t grid_threads = 512 * 256;

template <class T> struct DeviceArray {
    T* data;
    size_t size;

    explicit DeviceArray(size_t size) : size(size) { CALL(hipMalloc(reinterpret_cast<void**>(&data), size * sizeof(T))); }
    DeviceArray(const DeviceArray&) = delete;
    ~DeviceArray() { CALL(hipFree(data)); }

    std::vector<T> read() const {
        std::vector<T> host(size);
        CALL(hipMemcpy(host.data(), data, size * sizeof(T), hipMemcpyDeviceToHost));
        return host;
    }
};

struct Generator {
    rocrand_generator handle;

    Generator(rocrand_rng_type type, unsigned long long offset) {
        CALL(rocrand_create_generator(&handle, type));
        CALL(rocrand_set_seed(handle, seed));
        CALL(rocrand_set_offset(handle, offset));
    }
    Generator(const Generator&) = delete;
    ~Generator() { CALL(rocrand_destroy_generator(handle)); }
};

// The engines' raw outputs, in the order in which the library hands them out.
template <class Engine> class HostStream {
public:
    HostStream(size_t count, unsigned long long offset) : position(offset % count) {
        for (size_t i = 0; i < count; ++i) engines.emplace_back(seed, i, offset / count + (i < position));
    }
    unsigned next() { return engines[position++ % engines.size()].next(); }

private:
    std::vector<Engine> engines;
    size_t position;
};

template <class T, class Expected> bool same(const char* what, const std::vector<T>& got, Expected expected) {
    size_t wrong = 0;
    for (size_t i = 0; i < got.size(); ++i) {
        T want = expected();
        if (got[i] != want && wrong++ < 5)
            std::fprintf(stderr, "%s[%zu] is %.10g, the host has %.10g\n", what, i, double(got[i]), double(want));
    }
    std::printf("%s: %zu of %zu numbers equal the host's\n", what, got.size() - wrong, got.size());
    return wrong == 0;
}

// Draws integers and then floats, so the second call also shows that the first one saved its state.
template <class Engine, class ToInteger, class ToFloat>
bool compare(rocrand_rng_type type, size_t engines, ToInteger to_integer, ToFloat to_float) {
    // Neither is a multiple of the grid or of a vector, which reaches the skip-ahead and the tail code.
    constexpr unsigned long long offset = 3 * grid_threads + 1001;
    constexpr size_t count = 1'100'003;
    Generator generator(type, offset);
    DeviceArray<unsigned> integers(count);
    DeviceArray<float> floats(count);
    CALL(rocrand_generate(generator.handle, integers.data, count));
    CALL(rocrand_generate_uniform(generator.handle, floats.data, count));

    HostStream<Engine> host(engines, offset);
    bool integers_agree = same("integers", integers.read(), [&] { return to_integer(host.next()); });
    bool floats_agree = same("floats", floats.read(), [&] { return to_float(host.next()); });
    return integers_agree && floats_agree;
}

unsigned unchanged(unsigned bits) { return bits; }
float unit_float(unsigned bits) { return ROCRAND_2POW32_INV + bits * ROCRAND_2POW32_INV; }
unsigned mrg_integer(unsigned value) { return static_cast<unsigned>((value - 1) * ROCRAND_MRG32K3A_UINT_NORM); }
float mrg_float(unsigned value) { return static_cast<float>(value * ROCRAND_MRG32K3A_NORM_DOUBLE); }

// Philox's half-precision log-normal kernel is the library's largest for gfx1030, at 12,776 bytes.
bool largest_kernel(bool report_times) {
    constexpr size_t count = 4096;
    constexpr float deviation = 0.5f;
    Generator generator(ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 0);
    DeviceArray<__half> numbers(count);
    HostStream<rocrand_device::philox4x32_10_engine> host(1, 0);
    CALL(hipDeviceSynchronize());

    auto to_half = [](float value) { return __half2float(__float2half(value)); };
    for (const char* launch : {"first", "second"}) {
        auto start = std::chrono::steady_clock::now();
        CALL(rocrand_generate_log_normal_half(generator.handle, numbers.data, count, __float2half(0.0f),
                                              __float2half(deviation)));
        CALL(hipDeviceSynchronize());
        std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

        // Box-Muller on the two halves of each word. The tolerance covers the device's half-precision steps.
        std::vector<__half> got = numbers.read();
        for (size_t i = 0; i < count; i += 2) {
            unsigned bits = host.next();
            float radius = std::sqrt(-2 * std::log(to_half(((bits & 0xffff) + 1) * ROCRAND_2POW16_INV)));
            float angle = to_half(((bits >> 16) + 1) * ROCRAND_2POW16_INV_2PI);
            float want = std::exp(deviation * radius * std::cos(angle));
            float from_sine = __half2float(got[i]), from_cosine = __half2float(got[i + 1]);
            // In this build of the library the half sine's last select has its operands swapped: after
            // v_cmp_class_f16 finds the angle finite, v_cndmask_b32 picks 0x7e00. So the code gives NaN there.
            if (!std::isnan(from_sine) || !(std::fabs(from_cosine - want) <= 0.015f * want)) {
                std::fprintf(stderr, "pair %zu is (%g, %g), wanted (nan, %g)\n", i / 2, from_sine, from_cosine, want);
                return false;
            }
        }
        if (report_times) std::printf("%s launch of Philox's log-normal half kernel: %.1f ms\n", launch, time.count());
    }
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace rocrand_device;
    const std::map<std::string, std::function<bool()>> cases = {
        {"xorwow", [] { return compare<xorwow_engine>(ROCRAND_RNG_PSEUDO_XORWOW, grid_threads, unchanged, unit_float); }},
        {"philox", [] { return compare<philox4x32_10_engine>(ROCRAND_RNG_PSEUDO_PHILOX4_32_10, 1, unchanged, unit_float); }},
        {"mrg32k3a", [] { return compare<mrg32k3a_engine>(ROCRAND_RNG_PSEUDO_MRG32K3A, grid_threads, mrg_integer, mrg_float); }},
        {"largest_kernel", [] { return largest_kernel(false); }},
    };
    std::string argument = argc == 2 ? argv[1] : "";
    if (argument == "--list") {
        for (const auto& entry : cases) std::puts(entry.first.c_str());
        return 0;
    }
    if (argument == "--first-launch") {
        hipDeviceProp_t device;
        CALL(hipGetDeviceProperties(&device, 0));
        std::printf("device: %s\n", device.name);
        return largest_kernel(true) ? 0 : 1;
    }
    if (auto found = cases.find(argument); found != cases.end()) return found->second() ? 0 : 1;
    std::fprintf(stderr, "usage: %s --list | --first-launch | CASE\n", argv[0]);
    return 2;
}
