// What the tests of the command and of the cache run. The argument names the work; a wrong result gives status 1.
#include <hip/hip_runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK(call) ((call) == hipSuccess ? (void)0 : (puts("failed: " #call), exit(1)))

constexpr int most = 256;

namespace sample {
template <class T> __global__ void reverse(T* out) {
    extern __shared__ int words[];
    words[threadIdx.x] = 7 * threadIdx.x + blockDim.x;
    __syncthreads();
    out[threadIdx.x] = words[blockDim.x - 1 - threadIdx.x];
}
__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }
}

int* device;
int host[most];

void download(hipStream_t stream) {
    OK(hipMemcpyAsync(host, device, sizeof host, hipMemcpyDeviceToHost, stream));
    OK(hipStreamSynchronize(stream));
}

void reverse(int threads, int lds, hipStream_t stream = nullptr) {
    sample::reverse<<<1, threads, lds, stream>>>(device);
    download(stream);
    for (int i = 0; i < threads; i++)
        if (host[i] != 7 * (threads - 1 - i) + threads) exit(1);
}

void check_squares(hipStream_t stream) {
    download(stream);
    for (int i = 0; i < most; i++)
        if (host[i] != i * i) exit(1);
}

void streams_and_a_graph() {
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t instance;
    OK(hipStreamCreate(&stream));
    reverse(32, 128);
    reverse(32, 128, stream);
    OK(hipMemsetAsync(device, 0, sizeof host, stream));
    OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    sample::square<<<1, most, 0, stream>>>(device);
    OK(hipStreamEndCapture(stream, &graph));
    OK(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
    for (int turn = 0; turn < 3; turn++) OK(hipGraphLaunch(instance, stream));
    check_squares(stream);
}

// Whether some stretch of time passes in which no other thread runs. Drivers finish their own chores first.
bool comes_to_rest() {
    auto others = [] {
        rusage all, own;
        getrusage(RUSAGE_SELF, &all), getrusage(RUSAGE_THREAD, &own);
        // A thread that spins may never switch, so its time counts too.
        auto ticks = [](rusage& use) {
            return 100 * (use.ru_utime.tv_sec + use.ru_stime.tv_sec) + (use.ru_utime.tv_usec + use.ru_stime.tv_usec) / 1e4;
        };
        return all.ru_nvcsw - own.ru_nvcsw + ticks(all) - ticks(own);
    };
    for (int turn = 0; turn < 20; turn++) {
        usleep(100000);
        double before = others();
        usleep(1200000);
        if (others() - before < 1) return true;
    }
    return false;
}

int main(int, char** arguments) {
    auto is = [&](const char* work) { return !strcmp(arguments[1], work); };
    pid_t child = is("fork") ? fork() : 0;
    OK(hipMalloc(&device, sizeof host));
    if (is("square") || is("fork") || is("crash")) {
        sample::square<<<1, most>>>(device);
        check_squares(nullptr);
        if (is("crash")) abort();
    } else if (is("reverse")) {
        reverse(atoi(arguments[2]), 1024);
    } else if (is("cycle")) {
        for (int turn = 0; turn < 2; turn++)
            for (int step = 0; step < 68; step++) reverse(1 + step % 4, 512 * (1 + step / 4));
    } else if (is("streams")) {
        streams_and_a_graph();
        if (hipSetDevice(99) != hipErrorInvalidDevice) return 1;
    } else if (is("idle")) {
        streams_and_a_graph();
        OK(hipLaunchHostFunc(nullptr, [](void*) {}, nullptr));
        OK(hipDeviceSynchronize());
        return !comes_to_rest();
    } else if (is("cramped")) {
        rlimit before;
        getrlimit(RLIMIT_AS, &before);
        long pages = 0;
        if (fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) != 1) return 1;
        rlimit little = {rlim_t(pages * getpagesize() + (100 << 20)), before.rlim_max};
        void* more;
        return setrlimit(RLIMIT_AS, &little) || hipMalloc(&more, 400 << 20) != hipErrorOutOfMemory;
    } else if (is("arch")) {
        hipDeviceProp_t properties;
        OK(hipGetDeviceProperties(&properties, 0));
        puts(properties.gcnArchName);
    }
    int status = 0;
    if (child) waitpid(child, &status, 0);
    return status != 0;
}
