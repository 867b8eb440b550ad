// Uses the default arguments and templates of hipvk's header. It is linked with kernels.hip.
#include <hip/hip_runtime.h>
#include <hip/hip_version.h>

#include "expect.h"

extern int& offset;
extern "C" __global__ void fill(long long* out, long long value);

static_assert(dim3().z == 1 && dim3(7).x == 7 && dim3(7, 2).y == 2 && dim3(7, 2).z == 1);
static_assert(alignof(float4) == 16 && sizeof(uchar3) == 3 && alignof(double4) == 32);

static void allocations() {
    float *device, *pinned, *managed, *pooled;
    size_t pitch = 0;
    OK(hipHostMalloc(&pinned, 64));
    OK(hipMallocManaged(&managed, 64));
    OK(hipMallocPitch(&device, &pitch, 64, 2));
    OK(hipMallocAsync(&pooled, 64, nullptr));
    pinned[3] = 2.5f;
    OK(hipMemcpyAsync(device, pinned, 64, hipMemcpyDefault));
    OK(hipMemsetAsync(device, 0, 4));
    OK(hipMemcpyAsync(pooled, device, 64, hipMemcpyDefault));
    OK(hipMemcpy(managed, pooled, 64, hipMemcpyDefault));
    EXPECT(true, pitch >= 64 && managed[0] == 0 && managed[3] == 2.5f);
}

static void symbols_and_launches() {
    long long *out, back[2], value = 1ll << 40;
    int number = 5;
    size_t size;
    void* arguments[] = {&out, &value};
    auto last = [&] { return OK(hipMemcpy(back, out, sizeof back, hipMemcpyDeviceToHost)), back[1]; };
    OK(hipMalloc(&out, sizeof back));
    OK(hipGetSymbolSize(&size, offset));
    EXPECT(sizeof(int), size);
    OK(hipMemcpyToSymbol(HIP_SYMBOL(offset), &number, size));
    OK(hipLaunchKernel(fill, 1, 2, arguments));
    EXPECT(value + 5, last());
    // The int must arrive as the long long that the kernel takes.
    hipLaunchKernelGGL(fill, dim3(1), dim3(2), 0, 0, out, -7);
    OK(hipGetLastError());
    EXPECT(-2, last());
    hipExtLaunchKernelGGL(fill, dim3(1), dim3(2), 0, 0, nullptr, nullptr, 0, out, -8);
    EXPECT(-3, last());
    hipLaunchConfig_t config = {1, 2, 0, nullptr, nullptr, 0};
    OK(hipLaunchKernelEx(&config, fill, out, -9));
    EXPECT(-4, last());
    number = 6;
    OK(hipMemcpyToSymbolAsync(offset, &number, size, 0, hipMemcpyHostToDevice));
    OK(hipLaunchCooperativeKernel(fill, 1, 2, arguments, 0, nullptr));
    EXPECT(value + 6, last());
    OK(hipMemcpyFromSymbol(&back[0], offset, size));
    EXPECT(6, (int)back[0]);
}

static void occupancy() {
    int blocks, grid, block, same_grid, same_block;
    OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill, 64, 0));
    OK(hipOccupancyMaxPotentialBlockSize(&grid, &block, fill));
    EXPECT(true, blocks > 0 && grid > 0 && block > 0);
    OK(hipOccupancyMaxPotentialBlockSizeVariableSMem(&same_grid, &same_block, fill, [](int) { return 0; }));
    EXPECT(grid * block, same_grid * same_block);
    // No larger block fits in 64 KiB.
    OK(hipOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, fill, [](int threads) { return 1024 * threads; }));
    EXPECT(true, block > 0 && block <= 64);
}

static void formats() {
    auto is = [](hipChannelFormatDesc d, int x, int y, int z, int w, hipChannelFormatKind kind) {
        return d.x == x && d.y == y && d.z == z && d.w == w && d.f == kind;
    };
    EXPECT(true, is(hipCreateChannelDesc<float>(), 32, 0, 0, 0, hipChannelFormatKindFloat));
    EXPECT(true, is(hipCreateChannelDesc<uchar4>(), 8, 8, 8, 8, hipChannelFormatKindUnsigned));
    EXPECT(true, is(hipCreateChannelDesc<short2>(), 16, 16, 0, 0, hipChannelFormatKindSigned));
    EXPECT(true, is(hipCreateChannelDesc<double>(), 0, 0, 0, 0, hipChannelFormatKindNone));
    EXPECT(true, is(texture<int2>().channelDesc, 32, 32, 0, 0, hipChannelFormatKindSigned));
    hipArray_t array;
    hipChannelFormatDesc desc = hipCreateChannelDescHalf2();
    OK(hipMallocArray(&array, &desc, 8));
    OK(hipGetChannelDesc(&desc, array));
    EXPECT(true, is(desc, 16, 16, 0, 0, hipChannelFormatKindFloat));
    EXPECT(3, make_hipExtent(1, 2, 3).depth);
    EXPECT(4, make_int4(1, 2, 3, 4).w);
}

int main() {
    int version;
    OK(hipRuntimeGetVersion(&version));
    EXPECT(HIP_VERSION, version);
    allocations();
    symbols_and_launches();
    occupancy();
    formats();
    puts("done");
}
