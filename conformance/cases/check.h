// The harness of the self-checking HIP programs. It uses only the public HIP API.
//
//   prog --list   prints the names of the cases, and does not touch the device
//   prog NAME     runs one case: exit status 0 is a pass, 77 a skip, any other a failure
//   prog NAME...  runs each in turn with a reset device, names those that pass, and ends at one that does not
#pragma once

#include <hip/hip_runtime.h>

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <initializer_list>
#include <type_traits>

// The device would fuse a * b + c where the host does not. Cases that want fusion call fma.
#pragma clang fp contract(off)

#define BOTH __host__ __device__
// For host code whose speed does not matter: optimising it would be much of the build time.
#define SLOW __attribute__((noinline, optnone))

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

// ---- Cases and verdicts ----

struct Case {
    const char* name;
    void (*run)();
    Case* next = nullptr;

    static inline Case* first;
    static inline Case** last = &first;

    SLOW Case(const char* name, void (*run)()) : name(name), run(run) {
        *last = this;
        last = &next;
    }
};

#define CASE(name)                                \
    SLOW static void case_##name();               \
    static Case entry_##name(#name, case_##name); \
    static void case_##name()

inline int failures;
inline char** arguments;

// Does not run exit handlers: after a failure they may wait for ever on the device.
[[noreturn]] inline void stop() {
    fflush(stdout);
    _exit(1);
}

[[noreturn]] inline void skip(const char* reason) {
    printf("skipped: %s\n", reason);
    exit(failures ? 1 : 77);
}

// Records a failure. The case goes on, so that the first few show a pattern.
__attribute__((format(printf, 1, 2))) SLOW inline void fail(const char* format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
    putchar('\n');
    fflush(stdout);
    if (__atomic_add_fetch(&failures, 1, __ATOMIC_RELAXED) >= 12) stop();
}

template <class To, class From> BOTH To as(From value) { return __builtin_bit_cast(To, value); }

// A scalar of any type. Two are equal if their bits are, or if both are NaN.
struct Value {
    u64 bits = 0;
    bool is_real = false;
    double real = 0;

    template <class T> SLOW Value(T value) {
        if constexpr (std::is_floating_point_v<T>) {
            is_real = true;
            real = value;
            memcpy(&bits, &value, sizeof value);
        } else {
            bits = (u64)value;
        }
    }

    bool operator!=(const Value& other) const {
        return bits != other.bits && !(real != real && other.real != other.real);
    }

    struct Text { char text[64]; };
    SLOW Text show() const {
        Text out;
        if (is_real) snprintf(out.text, sizeof out.text, "%.17g (0x%llx)", real, bits);
        else snprintf(out.text, sizeof out.text, "%lld (0x%llx)", (i64)bits, bits);
        return out;
    }
};

SLOW inline void check_equal(Value got, Value wanted, const char* what, int line) {
    if (got != wanted) fail("line %d: %s: got %s, wanted %s", line, what, got.show().text, wanted.show().text);
}

SLOW inline void check_element(Value got, Value wanted, const char* what, size_t index) {
    if (got != wanted) fail("%s[%zu]: got %s, wanted %s", what, index, got.show().text, wanted.show().text);
}

SLOW inline void check_status(hipError_t got, hipError_t wanted, const char* what, int line) {
    // An expected error must not be taken later for that of a launch.
    if (wanted != hipSuccess) (void)hipGetLastError();
    if (got == wanted) return;
    fail("line %d: %s: got %s (%d), wanted %s (%d)", line, what, hipGetErrorName(got), got,
         hipGetErrorName(wanted), wanted);
    if (wanted == hipSuccess) stop();
}

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail("line %d: not true: %s", __LINE__, #__VA_ARGS__))
#define CHECK_EQ(got, wanted) check_equal(got, wanted, #got, __LINE__)
#define HIP_OK(...) check_status(__VA_ARGS__, hipSuccess, #__VA_ARGS__, __LINE__)
#define HIP_GIVES(wanted, ...) check_status(__VA_ARGS__, wanted, #__VA_ARGS__, __LINE__)

// ---- Data ----

// Seeded random bits: an index in a failure report is enough to recompute the input.
BOTH inline u32 mix(u32 x) {
    x = (x ^ (x >> 16) ^ 0x9e3779b9u) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}
BOTH inline u64 mix64(u32 x) { return (u64)mix(2 * x) << 32 | mix(2 * x + 1); }
// Evenly spread over [0, 1).
inline double unit(u32 x) { return (mix64(x) >> 11) * 0x1p-53; }

__device__ inline u32 global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The same value, but the optimiser no longer knows it, nor that it is the same in all lanes.
template <class T> __device__ T opaque(T value) {
    asm volatile("" : "+v"(value));
    return value;
}
template <class T> __host__ T opaque(T value) { return value; }

inline int attribute(hipDeviceAttribute_t which) {
    int value = -1;
    HIP_OK(hipDeviceGetAttribute(&value, which, 0));
    return value;
}
inline u32 wave_size() { return attribute(hipDeviceAttributeWarpSize); }

// Waits for the device, and stops if a launch failed.
inline void finish() {
    HIP_OK(hipGetLastError());
    HIP_OK(hipDeviceSynchronize());
}

// Fresh buffers hold this byte, so that a missing or stray store shows.
constexpr u8 poison_byte = 0xcd;
template <class T> T poison() {
    T value;
    memset(&value, poison_byte, sizeof value);
    return value;
}

// An array on the device with a copy on the host, and a guard after its end.
template <class T> struct Buffer {
    static constexpr size_t guard = 64;
    size_t size;
    T* host;
    T* dev = nullptr;

    SLOW explicit Buffer(size_t size) : size(size), host((T*)malloc(bytes() + guard)) {
        memset((void*)host, poison_byte, bytes() + guard);
        HIP_OK(hipMalloc((void**)&dev, bytes() + guard));
        upload();
    }
    template <class F> SLOW Buffer(size_t size, F element) : Buffer(size) {
        for (size_t i = 0; i < size; i++) host[i] = element(i);
        upload();
    }
    Buffer(const Buffer&) = delete;
    SLOW ~Buffer() {
        HIP_OK(hipFree(dev));
        free(host);
    }

    size_t bytes() const { return size * sizeof(T); }
    T& operator[](size_t i) { return host[i]; }
    SLOW void upload() {
        HIP_OK(hipMemcpy(dev, host, bytes() + guard, hipMemcpyHostToDevice));
        // A copy from pageable memory may return early, and non-blocking streams do not wait for it.
        HIP_OK(hipStreamSynchronize(nullptr));
    }
    SLOW void download() {
        finish();
        HIP_OK(hipMemcpy(host, dev, bytes() + guard, hipMemcpyDeviceToHost));
        for (size_t i = 0; i < guard; i++) check_element(((u8*)host)[bytes() + i], poison_byte, "guard", i);
    }
    // Downloads, and compares each element with wanted(index), in order.
    template <class F> SLOW void expect(const char* what, F wanted) {
        download();
        for (size_t i = 0; i < size; i++) check_element(host[i], (T)wanted(i), what, i);
    }
};

inline int zero(size_t) { return 0; }

// Zeroed scratch space for the host's reference results. It lives until the process ends.
template <class T> T* zeroed(size_t size) { return (T*)calloc(size, sizeof(T)); }

// ---- The host as the oracle ----

template <class T> BOTH constexpr T smallest_normal() { return sizeof(T) == 4 ? FLT_MIN : DBL_MIN; }

// Whether a device that flushes denormals may give zero for x (which may have been rounded up).
template <class T> BOTH bool may_flush(T x) {
    if constexpr (std::is_floating_point_v<T>) return x != 0 && x >= -smallest_normal<T>() && x <= smallest_normal<T>();
    return false;
}

// Operands for SAME_ON_HOST: all pairs of edge values, then random ones.
template <class T> struct Operands {
    static constexpr bool denormal = false;

    static T edge(u32 i) {
        if constexpr (std::is_floating_point_v<T>) {
            constexpr bool single = sizeof(T) == 4;
            constexpr T epsilon = single ? FLT_EPSILON : DBL_EPSILON;
            static const T edges[] = {0, 1, 0.5, 1.5, 2.5, 3, T(0.1), 1 + epsilon, 1 - epsilon / 2,
                                      T(0.5) - epsilon / 4, 1 / epsilon + 1, T(0.5) / epsilon + T(0.5), 0x1p31, 0x1p32,
                                      0x1p63, T(single ? 1e-30 : 1e-290), smallest_normal<T>() * T(1.25),
                                      single ? FLT_MAX : DBL_MAX, INFINITY, NAN};
            return i & 1 ? -edges[i / 2] : edges[i / 2];
        } else {
            constexpr u64 top = 1ull << (8 * sizeof(T) - 1), half = 1ull << (4 * sizeof(T));
            static const u64 edges[] = {0, 1, 2, 3, 7, 8, 16, 31, 32, 33, 63, 64, 0x7f, 0xff,
                                        0x800000, 0xffffff, half / 2, half - 1, half, top - 1};
            return T(i & 1 ? ~edges[i / 2] : edges[i / 2]);
        }
    }

    static T random(u32 seed) {
        u64 bits = mix64(seed);
        u32 choice = mix(~seed);
        if constexpr (std::is_floating_point_v<T>) {
            // Mostly close exponents, where sums round and cancel; now and then any normal one.
            int range = choice % 4 == 0 ? (sizeof(T) == 4 ? 125 : 1021) : choice % 4 == 1 ? 66 : 4;
            int exponent = int(choice / 8 % (2 * range + 1)) - range;
            return T(ldexp((choice & 4 ? -1 : 1) * (1 + unit(seed)), exponent));
        } else {
            // Every magnitude, with both signs.
            return choice & 1 ? T(bits) : T(T(bits) >> (choice / 2 % (8 * sizeof(T))));
        }
    }

    static constexpr u32 edges = 40, count = edges * edges + 1403;
    static T get(u32 i, u32 operand) {
        if (i >= edges * edges) return random(3 * i + operand);
        return edge(operand == 0 ? i % edges : operand == 1 ? i / edges : mix(i) % edges);
    }
};

constexpr u32 max_results = 40;

// Stores each result at its own width into an 8-byte slot.
struct DeviceResults {
    u64* slot;
    template <class T> __device__ void put(T value, const char*) { *(T*)slot++ = value; }
    __device__ void pass() { slot++; }
};

struct HostResults {
    const u64* slot;
    bool denormal;
    Value a, b, c;

    template <class T> SLOW void put(T wanted, const char* what) {
        std::conditional_t<std::is_same_v<T, bool>, u8, T> got;
        memcpy(&got, slot, sizeof got);
        if (denormal || !may_flush(wanted)) compare(got, wanted, sizeof got, what);
        slot++;
    }
    void pass() { slot++; }

    SLOW void compare(Value got, Value wanted, u32 size, const char* what) {
        if (got != wanted)
            fail("%s with a = %s, b = %s, c = %s: got %s, wanted %s", what, a.show().text, b.show().text,
                 c.show().text, got.show().text, wanted.show().text);
        if (size < 8 && (*slot ^ poison<u64>()) >> (8 * size)) fail("%s: stored more than %u bytes", what, size);
    }
};

template <class Op, class T> __global__ void evaluate(const T* in, u64* out, u32 count) {
    u32 i = global_id();
    if (i >= count) return;
    DeviceResults results{out + i * max_results};
    Op::run(in[3 * i], in[3 * i + 1], in[3 * i + 2], results);
}

template <class Op, class T, class Source> SLOW void compare_with_host() {
    constexpr u32 count = Source::count;
    Buffer<T> in(3 * count, [](u32 i) { return Source::get(i / 3, i % 3); });
    Buffer<u64> out(count * max_results);
    evaluate<Op, T><<<(count + 63) / 64, 64>>>(in.dev, out.dev, count);
    out.download();
    for (u32 i = 0; i < count; i++) {
        T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
        HostResults results{&out[i * max_results], Source::denormal, a, b, c};
        Op::run(a, b, c, results);
        CHECK(results.slot <= out.host + (i + 1) * max_results);
    }
}

// A case whose body runs on the device and on the host, with operands a, b and c of type T.
// Each PUT must give the same bits on both. PUT_IF leaves out operands that have no defined result.
#define SAME_ON_HOST_WITH(name, T, Source)                                     \
    struct name##_op {                                                         \
        template <class Out> BOTH static void run(T a, T b, T c, Out& out);    \
    };                                                                         \
    CASE(name) { compare_with_host<name##_op, T, Source>(); }                  \
    template <class Out>                                                       \
    BOTH void name##_op::run([[maybe_unused]] T a, [[maybe_unused]] T b, [[maybe_unused]] T c, Out& out)
#define SAME_ON_HOST(name, T) SAME_ON_HOST_WITH(name, T, Operands<T>)
#define PUT(...) out.put(__VA_ARGS__, #__VA_ARGS__)
#define PUT_IF(condition, ...) ((condition) ? PUT(__VA_ARGS__) : out.pass())

// ---- Streams, threads and processes ----

inline void sleep_ms(u32 ms) { usleep(1000 * ms); }

inline double now_ms() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

// Holds a stream back until the host opens it. Giving up after 20 s turns a deadlock into a failure.
struct Gate {
    bool opened = false;

    explicit Gate(hipStream_t stream) { HIP_OK(hipLaunchHostFunc(stream, wait, this)); }
    void open() { __atomic_store_n(&opened, true, __ATOMIC_RELEASE); }

    static void wait(void* gate) {
        for (double start = now_ms(); !__atomic_load_n(&((Gate*)gate)->opened, __ATOMIC_ACQUIRE); sleep_ms(1)) {
            if (now_ms() - start < 20000) continue;
            fail("the host is waiting for a stream that it has blocked");
            stop();
        }
    }
};

// Starts the case again with a variable set, for what a runtime reads only as it is loaded.
inline void restart_with(const char* name, const char* value) {
    if (getenv("CHECK_RESTARTED")) return;
    setenv("CHECK_RESTARTED", "1", 1);
    setenv(name, value, 1);
    execv("/proc/self/exe", arguments);
    fail("cannot start the program again");
    stop();
}

// Runs body(index) on several threads at once, and waits for them.
template <u32 count> SLOW void on_threads(void (*body)(u32)) {
    struct Thread {
        pthread_t handle;
        void (*body)(u32);
        u32 index;
    } threads[count];
    auto start = [](void* thread) -> void* { return ((Thread*)thread)->body(((Thread*)thread)->index), nullptr; };
    for (u32 i = 0; i < count; i++) {
        threads[i] = {{}, body, i};
        CHECK_EQ(pthread_create(&threads[i].handle, nullptr, start, &threads[i]), 0);
    }
    for (Thread& thread : threads) pthread_join(thread.handle, nullptr);
}

inline hipStream_t new_stream(unsigned flags = hipStreamDefault) {
    hipStream_t stream;
    HIP_OK(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}

inline hipEvent_t new_event(unsigned flags = hipEventDefault) {
    hipEvent_t event;
    HIP_OK(hipEventCreateWithFlags(&event, flags));
    return event;
}

// Zeroed memory that the host and a running kernel both see. It lives until the process ends.
template <class T> T* coherent(size_t size) {
    void* memory;
    HIP_OK(hipHostMalloc(&memory, size * sizeof(T), hipHostMallocCoherent));
    return (T*)memset(memory, 0, size * sizeof(T));
}

inline Case* find_case(const char* name) {
    Case* c = Case::first;
    while (c && strcmp(c->name, name)) c = c->next;
    return c;
}

SLOW inline void reset_devices() {
    int devices = 0;
    HIP_OK(hipGetDeviceCount(&devices));
    while (devices--) {
        HIP_OK(hipSetDevice(devices));
        HIP_OK(hipDeviceReset());
    }
    (void)hipGetLastError();
}

int main(int count, char** values) {
    if (count == 2 && !strcmp(values[1], "--list")) {
        for (Case* c = Case::first; c; c = c->next) puts(c->name);
        return 0;
    }
    bool is_known = count > 1;
    for (int i = 1; i < count; i++) is_known &= find_case(values[i]) != nullptr;
    if (!is_known) {
        fprintf(stderr, "usage: %s --list | CASE...\n", values[0]);
        return 2;
    }
    // A case that starts the program again must start only itself.
    static char* own[3] = {values[0]};
    arguments = own;
    for (int i = 1; i < count; i++) {
        if (i > 1) reset_devices();
        own[1] = values[i];
        find_case(values[i])->run();
        if (failures) return 1;
        if (count == 2) break;
        printf("\npassed in turn: %s\n", values[i]);
        fflush(stdout);
    }
    return 0;
}
