// What the tests of the memory checker run. Each argument names some work. The status is 0 if every bad access was
// held back. Few kernels serve many faults, because each takes time to compile.
#include <hip/hip_runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(truth) ((truth) ? (void)0 : (puts("failed: " #truth), exit(1)))
#define OK(call) MUST((call) == hipSuccess)

namespace faults {
__device__ int place() { return ((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

template <class T> __global__ void copy(T* to, const T* from) {
    T value = from[place()];  // the load
    to[place()] = value;      // the store
}
__global__ void count(int* seen, int* counter) {
    *seen = atomicAdd(counter + threadIdx.x, 1);  // the atomic
}
__global__ void uniform(int* __restrict__ to, const int* __restrict__ from) { *to = *from; }
__global__ void lds(int* seen, int stored, int added, int loaded) {
    extern __shared__ int words[];
    words[0] = 5;
    words[stored] = 7;
    atomicAdd(&words[added], 1);
    *seen = words[loaded];
}
__global__ void flat(int* seen, int* global, int index) {
    __shared__ int words[4];
    words[threadIdx.x] = 7;
    int* pointer = global ? global : words;
    asm volatile("" : "+v"(pointer) : : "memory");
    *seen = pointer[index];
}
__global__ void buffer(int* seen, int* base, int records, int offset) {
    auto descriptor = __builtin_amdgcn_make_buffer_rsrc(base, 0, records, 0x31014000);
    *seen = __builtin_amdgcn_raw_buffer_load_b32(descriptor, offset, 0, 0);
}
// Both loads are wider than the six bytes that there are.
__global__ void widened(int* __restrict__ seen, const short* __restrict__ three) {
    using Four = int __attribute__((ext_vector_type(4)));
    Four wide;
    asm volatile("global_load_dwordx4 %0, %1, off\ns_waitcnt vmcnt(0)" : "=v"(wide) : "v"(three));
    *seen = short(wide.y) + static_cast<const short*>(__builtin_assume_aligned(three, 8))[2];
}
}
using namespace faults;

int* seen;

int* filled(size_t bytes) {
    int* memory;
    OK(hipMalloc(&memory, bytes));
    OK(hipMemset(memory, 1, bytes));
    return memory;
}

int result() {
    OK(hipDeviceSynchronize());
    int value = *seen;
    *seen = -1;
    return value;
}

int load(const int* from) {
    copy<<<1, 1>>>(seen, from);
    return result();
}

constexpr int ones = 0x01010101;

void global() {
    int* memory = filled(10 * sizeof(int));
    // Only thread (0, 2) of block (0, 1) and the one after it are past the end.
    for (int repeat = 0; repeat < 3; repeat++) copy<<<dim3(1, 2), dim3(2, 3)>>>(seen, memory);
    OK(hipDeviceSynchronize());
    MUST(seen[9] == ones && seen[10] == 0 && seen[11] == 0);
    copy<<<1, 1>>>(memory - 1, memory);
    count<<<1, 1>>>(seen, memory + 12);
    MUST(result() == 0);
    uniform<<<1, 1>>>(seen, memory + 10);
    MUST(result() == 0);
    copy<<<1, 1>>>((int4*)seen, (int4*)memory + 2);
    MUST(result() == 0);
    flat<<<1, 1>>>(seen, memory, 10);
    MUST(result() == 0);
    buffer<<<1, 1>>>(seen, memory, 64, 44);
    MUST(result() == 0);
}

void wild() {
    MUST(load(nullptr) == 0 && load((int*)0xdead0000beef0000) == 0);
    static int pageable = 3;
    copy<<<1, 1>>>(&pageable, seen);
    OK(hipDeviceSynchronize());
    MUST(pageable == 3);
}

void shared() {
    lds<<<1, 1, 16>>>(seen, 4, 0, 0);
    MUST(result() == 6);
    lds<<<1, 1, 16>>>(seen, 1, 1 << 20, -1);
    MUST(result() == 0);
    flat<<<1, 1>>>(seen, nullptr, 4);
    MUST(result() == 0);
}

void freed() {
    int* memory = filled(40);
    OK(hipFree(memory));
    MUST(filled(40) != memory && load(memory + 1) == 0);
}

void freed_async() {
    int *memory, *next;
    OK(hipMallocAsync((void**)&memory, 40, nullptr));
    OK(hipMemsetAsync(memory, 1, 40, nullptr));
    // The first copy has not run when the memory is freed.
    static volatile bool go;
    OK(hipLaunchHostFunc(nullptr, [](void*) { while (!go) {} }, nullptr));
    copy<<<1, 1>>>(seen + 1, memory);
    OK(hipFreeAsync(memory, nullptr));
    OK(hipMallocAsync((void**)&next, 40, nullptr));
    copy<<<1, 1>>>(seen, memory + 2);
    go = true;
    MUST(result() == 0 && seen[1] == ones);
}

void freed_pinned() {
    int* memory;
    OK(hipHostMalloc(&memory, 40));
    OK(hipHostFree(memory));
    copy<<<1, 1>>>(memory, seen);
}

void unregistered() {
    static int words[3] = {1, 2, 3};
    int* address;
    OK(hipHostRegister(words + 1, 4, 0));
    OK(hipHostGetDevicePointer((void**)&address, words + 1, 0));
    MUST(load(address) == 2);
    OK(hipHostUnregister(words + 1));
    count<<<1, 1>>>(seen, address);
    MUST(result() == 0 && words[1] == 2);
}

void clean() {
    int* memory = filled(3 * 4096);
    MUST(load(memory + 3 * 1024 - 1) == ones);
    // One of these straddles two pages.
    for (int at = 128; at < 4096 + 256; at += 128) MUST(load((int*)((char*)memory + at - 2)) == ones);
    lds<<<1, 1, 16>>>(seen, 3, 3, 3);
    MUST(result() == 8);
    flat<<<1, 1>>>(seen, nullptr, 0);
    MUST(result() == 7);
    // The descriptor's own range check stops this one.
    buffer<<<1, 1>>>(seen, filled(40), 40, 44);
    MUST(result() == 0);
    widened<<<1, 1>>>(seen, (short*)filled(6));
    MUST(result() == 2 * 0x0101);
}

int main(int count, char** words) {
    struct { const char* name; void (*run)(); } all[] = {
        {"global", global}, {"wild", wild}, {"shared", shared}, {"clean", clean}, {"freed", freed},
        {"freed_async", freed_async}, {"freed_pinned", freed_pinned}, {"unregistered", unregistered},
    };
    OK(hipHostMalloc(&seen, 64));
    for (auto [name, run] : all)
        if (count == 2 && !strcmp(words[1], name)) return run(), puts("held"), 0;
    return 2;
}
