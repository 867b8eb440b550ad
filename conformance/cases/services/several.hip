// Launches on several devices at once.
// devices: 2
// variants: -O3 | -O3 --offload-arch=gfx1100
// slow: gfx1100
#include "../devices.h"

#include <hip/hip_cooperative_groups.h>

__global__ void mark(u32* out, u32 value) { out[global_id()] = value; }

// Each round, every thread takes a value from the other grid.
__global__ void exchange(u32* values, u32 rounds) {
    auto all = cooperative_groups::this_multi_grid();
    u32 id = all.thread_rank(), size = all.size();
    for (u32 round = 0; round < rounds; round++) {
        u32 taken = values[(id + 33) % size];
        all.sync();
        values[id] = taken + 1;
        all.sync();
    }
    values[id] += (all.is_valid() * 100 + all.num_grids() * 10 + all.grid_rank()) << 16;
}

SLOW static hipStream_t stream_on(int device) {
    OnDevice on(device);
    return new_stream();
}

CASE(plain_kernels_on_two_devices) {
    need_devices(2);
    Buffer<u32> first(64);
    HIP_OK(hipSetDevice(1));
    Buffer<u32> second(64);
    u32 values[] = {5, 6};
    void* arguments[2][2] = {{&first.dev, &values[0]}, {&second.dev, &values[1]}};
    hipLaunchParams both[] = {{(void*)mark, 2, 32, arguments[0], 0, stream_on(0)}, {(void*)mark, 1, 0, arguments[1], 0, stream_on(1)}};
    HIP_GIVES(hipErrorInvalidConfiguration, hipExtLaunchMultiKernelMultiDevice(both, 2, 0));
    both[1].blockDim = 64;
    HIP_GIVES(hipErrorInvalidValue, hipExtLaunchMultiKernelMultiDevice(both, 2, 4));
    HIP_GIVES(hipErrorInvalidValue, hipExtLaunchMultiKernelMultiDevice(both, 0, 0));
    HIP_GIVES(hipErrorInvalidValue, hipExtLaunchMultiKernelMultiDevice(nullptr, 2, 0));
    hipLaunchParams twice[] = {both[0], both[0]};
    HIP_GIVES(hipErrorInvalidDevice, hipExtLaunchMultiKernelMultiDevice(twice, 2, 0));
    twice[1].stream = nullptr;
    HIP_GIVES(hipErrorInvalidHandle, hipExtLaunchMultiKernelMultiDevice(twice, 2, 0));
    OnDevice(0), first.expect("first", [](u32) { return poison<u32>(); });

    Gate gate(both[0].stream);
    HIP_OK(hipExtLaunchMultiKernelMultiDevice(both, 2, hipCooperativeLaunchMultiDeviceNoPreSync | hipCooperativeLaunchMultiDeviceNoPostSync));
    second.expect("second", [](u32) { return 6; });
    gate.open();
    values[0] = 7;
    HIP_OK(hipExtLaunchMultiKernelMultiDevice(both, 2, 0));
    HIP_OK(hipStreamQuery(both[0].stream));
    OnDevice(0), first.expect("first", [](u32) { return 7; });
}

CASE(two_grids_meet) {
    need_devices(2);
    int processors = attribute(hipDeviceAttributeMultiprocessorCount);
    if (!attribute(hipDeviceAttributeCooperativeMultiDeviceLaunch) || processors < 2) skip("grids cannot meet");
    constexpr u32 size = 32 + 64;
    u32 *values = coherent<u32>(size), rounds = 3;
    void* arguments[] = {&values, &rounds};
    // The first grid is on the second device.
    hipLaunchParams both[] = {{(void*)exchange, 1, 32, arguments, 0, stream_on(1)}, {(void*)exchange, 1, 64, arguments, 0, stream_on(0)}};
    hipFunction_t function;
    HIP_OK(hipGetFuncBySymbol(&function, (void*)exchange));
    hipFunctionLaunchParams by_handle[] = {{function, 1, 1, 1, 32, 1, 1, 0, both[0].stream, arguments},
                                           {function, 1, 1, 1, 64, 1, 1, 0, both[1].stream, arguments}};
    for (bool module : {false, true}) {
        for (u32 i = 0; i < size; i++) values[i] = i;
        HIP_OK(module ? hipModuleLaunchCooperativeKernelMultiDevice(by_handle, 2, 0) : hipLaunchCooperativeKernelMultiDevice(both, 2, 0));
        for (u32 i = 0; i < size; i++) check_element(values[i], (i + 33 * rounds) % size + rounds + ((120 + (i >= 32)) << 16), "values", i);
    }
    both[0].gridDim = 1 << 20;
    HIP_GIVES(hipErrorCooperativeLaunchTooLarge, hipLaunchCooperativeKernelMultiDevice(both, 2, 0));
}
