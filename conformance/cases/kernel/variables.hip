// Variables in the code object: their first values, their relocations and their lifetime.
#include "../check.h"

__constant__ float weights[5] = {0.5f, -1, 2, 1e10f, 3.25f};
__constant__ u8 small_table[7] = {1, 22, 133, 44, 255, 66, 77};

__global__ void read_constants(float* out) {
    static const i16 literal[] = {-300, 7, 1000, -1, 42, 9, 8, -32768, 32767, 5, 6};
    u32 t = threadIdx.x;
    out[global_id()] = weights[t % 5] * weights[blockIdx.x] + small_table[t % 7] + literal[t % 11] + "a string"[t % 9];
}

CASE(constant_tables) {
    Buffer<float> out(5 * 64);
    read_constants<<<5, 64>>>(out.dev);
    out.expect("out", [](u32 i) {
        const float w[] = {0.5f, -1, 2, 1e10f, 3.25f};
        const int small[] = {1, 22, 133, 44, 255, 66, 77}, literal[] = {-300, 7, 1000, -1, 42, 9, 8, -32768, 32767, 5, 6};
        u32 t = i % 64;
        return w[t % 5] * w[i / 64] + small[t % 7] + literal[t % 11] + "a string"[t % 9];
    });
}

__device__ u64 total = 0x100000005;
__device__ u32 initially_zero[100000];

__global__ void accumulate() {
    atomicAdd(&total, threadIdx.x);
    initially_zero[threadIdx.x * 1000] += threadIdx.x;
}

__global__ void report(u64* out) {
    static u32 calls = 10;
    out[0] = total;
    out[1] = calls++;
    out[2] = 0;
    for (u32 word : initially_zero) out[2] += word;
}

CASE(device_variables_outlive_a_launch) {
    Buffer<u64> out(3);
    for (u32 round = 0; round < 3; round++) {
        report<<<1, 1>>>(out.dev);
        u64 wanted[] = {0x100000005ull + 4950 * round, 10 + round, 4950 * round};
        out.expect("out", [&](u32 i) { return wanted[i]; });
        accumulate<<<1, 100>>>();
    }
}

struct Link {
    Link* next;
    u32 value;
};

__device__ u32 targets[4] = {10, 20, 30, 40};
static __device__ u32 hidden[2] = {50, 60};
__device__ u32* pointers[] = {&targets[3], &hidden[1], targets, &targets[1]};
__device__ const char* words[] = {"zero", "one", "two", "three"};
__device__ Link ring[3] = {{&ring[2], 100}, {&ring[0], 200}, {&ring[1], 300}};

__global__ void follow(u32* out) {
    u32 t = threadIdx.x;
    Link* link = ring;
    for (u32 k = 0; k < t; k++) link = link->next;
    out[t] = *pointers[t];
    out[4 + t] = words[t][2];
    out[8 + t] = link->value;
    *pointers[t] += 1;
    __syncthreads();
    out[12 + t] = targets[t] + hidden[t % 2];
}

CASE(tables_of_relocated_pointers) {
    Buffer<u32> out(16);
    follow<<<1, 4>>>(out.dev);
    u32 wanted[] = {40, 60, 10, 20, 'r', 'e', 'o', 'r', 100, 300, 200, 100, 11 + 50, 21 + 61, 30 + 50, 41 + 61};
    out.expect("out", [&](u32 i) { return wanted[i]; });
}

__global__ void apply_weights(float* out) { out[threadIdx.x] = weights[threadIdx.x] + weights[1]; }

// A translated kernel must not have the old contents built in.
CASE(constants_change_between_launches) {
    Buffer<float> out(3 * 5);
    for (u32 round = 0; round < 3; round++) {
        float values[5];
        for (u32 k = 0; k < 5; k++) values[k] = 10 * round + k;
        HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(weights), values, sizeof values));
        apply_weights<<<1, 5>>>(out.dev + 5 * round);
    }
    out.expect("out", [](u32 i) { return 20 * (i / 5) + i % 5 + 1; });
}

CASE(symbol_copies) {
    u32 part[2] = {7, 8}, all[4] = {};
    size_t size = 0;
    void* address = nullptr;
    HIP_OK(hipGetSymbolSize(&size, HIP_SYMBOL(targets)));
    CHECK_EQ(size, 16);
    HIP_OK(hipMemcpyToSymbol(HIP_SYMBOL(targets), part, 8, 4));
    HIP_OK(hipMemcpyFromSymbol(all, HIP_SYMBOL(targets), 16));
    CHECK(all[0] == 10 && all[1] == 7 && all[2] == 8 && all[3] == 40);

    HIP_OK(hipGetSymbolAddress(&address, HIP_SYMBOL(targets)));
    u32* relocated = nullptr;
    HIP_OK(hipMemcpyFromSymbol(&relocated, HIP_SYMBOL(pointers), 8));
    CHECK_EQ(relocated, (u32*)address + 3);
    HIP_OK(hipMemset(address, 0, 4));

    hipStream_t stream;
    HIP_OK(hipStreamCreate(&stream));
    Buffer<u32> buffer(4, mix);
    HIP_OK(hipMemcpyToSymbolAsync(HIP_SYMBOL(targets), buffer.dev, 4, 12, hipMemcpyDeviceToDevice, stream));
    HIP_OK(hipMemcpyFromSymbolAsync(buffer.dev, HIP_SYMBOL(targets), 16, 0, hipMemcpyDeviceToDevice, stream));
    u32 wanted[] = {0, 7, 8, mix(0)};
    buffer.expect("buffer", [&](u32 i) { return wanted[i]; });
    HIP_OK(hipStreamDestroy(stream));

    HIP_GIVES(hipErrorInvalidValue, hipMemcpyToSymbol(HIP_SYMBOL(targets), part, 8, 12));
    HIP_GIVES(hipErrorInvalidSymbol, hipGetSymbolAddress(&address, (const void*)part));
}
