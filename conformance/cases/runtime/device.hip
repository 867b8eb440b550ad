// Finding a device, and what it says about itself.
#include "../check.h"

static hipDeviceProp_t properties() {
    hipDeviceProp_t p;
    memset(&p, poison_byte, sizeof p);
    HIP_OK(hipGetDeviceProperties(&p, 0));
    return p;
}

CASE(count_and_select) {
    int count = 0, current = -1, version = 0;
    HIP_OK(hipInit(0));
    HIP_OK(hipGetDeviceCount(&count));
    CHECK(count >= 1);
    HIP_OK(hipGetDevice(&current));
    CHECK_EQ(current, 0);
    HIP_OK(hipSetDevice(count - 1));
    HIP_GIVES(hipErrorInvalidDevice, hipSetDevice(count));
    HIP_GIVES(hipErrorInvalidDevice, hipSetDevice(-1));
    HIP_OK(hipGetDevice(&current));
    CHECK_EQ(current, count - 1);
    HIP_OK(hipRuntimeGetVersion(&version));
    CHECK_EQ(version / 10000000, HIP_VERSION_MAJOR);
    HIP_OK(hipDriverGetVersion(&version));
    CHECK_EQ(version / 10000000, HIP_VERSION_MAJOR);

    hipDeviceProp_t p;
    HIP_GIVES(hipErrorInvalidDevice, hipGetDeviceProperties(&p, count));
    HIP_GIVES(hipErrorInvalidDevice, hipDeviceGetAttribute(&version, hipDeviceAttributeWarpSize, count));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceGetAttribute(&version, hipDeviceAttribute_t(5000), 0));
    HIP_GIVES(hipErrorInvalidValue, hipGetDeviceCount(nullptr));
}

CASE(properties_agree_with_attributes) {
    hipDeviceProp_t p = properties();
    CHECK(p.name[0] && memchr(p.name, 0, sizeof p.name));
    CHECK(p.warpSize == 32 || p.warpSize == 64);
    CHECK(p.multiProcessorCount > 0 && p.clockRate > 0 && p.regsPerBlock > 0);
    CHECK(p.sharedMemPerBlock >= 32768 && p.sharedMemPerBlock < 1 << 20);
    CHECK(p.maxThreadsPerMultiProcessor >= p.maxThreadsPerBlock);
    CHECK_EQ(p.maxThreadsPerBlock, 1024);
    CHECK_EQ(p.canMapHostMemory, 1);

#define AGREE(field, name) CHECK_EQ(p.field, attribute(hipDeviceAttribute##name))
    AGREE(warpSize, WarpSize);
    AGREE(maxThreadsPerBlock, MaxThreadsPerBlock);
    AGREE(maxThreadsDim[0], MaxBlockDimX);
    AGREE(maxThreadsDim[1], MaxBlockDimY);
    AGREE(maxThreadsDim[2], MaxBlockDimZ);
    AGREE(maxGridSize[0], MaxGridDimX);
    AGREE(maxGridSize[1], MaxGridDimY);
    AGREE(maxGridSize[2], MaxGridDimZ);
    AGREE(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    AGREE(regsPerBlock, MaxRegistersPerBlock);
    AGREE(multiProcessorCount, MultiprocessorCount);
    AGREE(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    AGREE(clockRate, ClockRate);
    AGREE(l2CacheSize, L2CacheSize);
    AGREE(major, ComputeCapabilityMajor);
    AGREE(minor, ComputeCapabilityMinor);
    AGREE(integrated, Integrated);
    AGREE(managedMemory, ManagedMemory);
    AGREE(pciBusID, PciBusId);

    char name[256];
    size_t total = 0;
    HIP_OK(hipDeviceGetName(name, sizeof name, 0));
    CHECK(!strcmp(name, p.name));
    HIP_OK(hipDeviceTotalMem(&total, 0));
    CHECK_EQ(total, p.totalGlobalMem);
}

// Programs built before ROCm 6 call the unsuffixed function, which fills a shorter structure.
#undef hipGetDeviceProperties
extern "C" hipError_t hipGetDeviceProperties(void* properties, int device);

CASE(old_properties_structure) {
    struct {
        char name[256];
        size_t totalGlobalMem, sharedMemPerBlock;
        int regsPerBlock, warpSize, maxThreadsPerBlock;
        u8 rest[792 - 284], beyond[700];
    } old;
    memset(&old, poison_byte, sizeof old);
    HIP_OK(hipGetDeviceProperties(&old, 0));
    hipDeviceProp_t p = properties();
    CHECK(!strcmp(old.name, p.name));
    CHECK_EQ(old.totalGlobalMem, p.totalGlobalMem);
    CHECK_EQ(old.warpSize, p.warpSize);
    CHECK_EQ(old.maxThreadsPerBlock, p.maxThreadsPerBlock);
    for (u8 byte : old.beyond) CHECK_EQ(byte, poison_byte);
}

__global__ void identify(char* out) {
#ifdef __amdgcn_processor__
    __builtin_memcpy(out + 1, __amdgcn_processor__, sizeof __amdgcn_processor__);
#endif
    out[0] = warpSize;
}

CASE(reports_the_target_that_it_runs) {
    hipDeviceProp_t p = properties();
    Buffer<char> out(64);
    identify<<<1, 1>>>(out.dev);
    out.download();
    CHECK_EQ(out[0], p.warpSize);
    p.gcnArchName[strcspn(p.gcnArchName, ":")] = 0;
    if (strncmp(p.gcnArchName, &out[1], 63) && !memmem(out.host, 64, "generic", 7))
        fail("the device is a %s, and runs code for %.20s", p.gcnArchName, &out[1]);
}

__global__ void fill_lds(u32* out, u32 words) {
    extern __shared__ u32 shared[];
    for (u32 i = threadIdx.x; i < words; i += blockDim.x) shared[i] = mix(i);
    __syncthreads();
    for (u32 i = threadIdx.x; i < words; i += blockDim.x) out[i] = shared[words - 1 - i];
}

CASE(honours_its_limits) {
    hipDeviceProp_t p = properties();
    u32 words = p.sharedMemPerBlock / 4;
    Buffer<u32> out(words);
    fill_lds<<<1, p.maxThreadsPerBlock, p.sharedMemPerBlock>>>(out.dev, words);
    out.expect("out", [&](u32 i) { return mix(words - 1 - i); });
}

CASE(visible_devices_selects) {
    // The list ends at its first invalid entry.
    restart_with("HIP_VISIBLE_DEVICES", "0,99,1");
    int count = 0;
    HIP_OK(hipGetDeviceCount(&count));
    CHECK_EQ(count, 1);
    Buffer<u32> data(10, mix);
    data.expect("data", mix);
}

CASE(visible_devices_hides_all) {
    restart_with("HIP_VISIBLE_DEVICES", "-1");
    int count = 0;
    void* memory;
    HIP_GIVES(hipErrorNoDevice, hipGetDeviceCount(&count));
    HIP_GIVES(hipErrorNoDevice, hipMalloc(&memory, 4));
}
