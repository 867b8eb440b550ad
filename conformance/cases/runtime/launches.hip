// The forms of launch besides `<<<>>>`. Code object v4 finds a block's size in the dispatch packet, and v5 in its arguments.
// variants: -O3 -fno-offload-uniform-block | -O3 -fno-offload-uniform-block --offload-arch=gfx1100 -mcode-object-version=4
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include "../hip7.h"

#include <hip/hip_ext.h>

static void* const step_address = (void*)(void (*)(u32*, u32))step;

SLOW static hipFunction_t function_of(const void* symbol) {
    hipFunction_t function;
    HIP_OK(hipGetFuncBySymbol(&function, symbol));
    return function;
}

// Each thread adds up what it sees: its block's size, how many threads really run there, and the grid's size in blocks.
__global__ void survey(u32* out, dim3 items, dim3 whole) {
    __shared__ u32 present;
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0) present = 0;
    __syncthreads();
    atomicAdd(&present, 1);
    __syncthreads();
    u32 x = blockIdx.x * whole.x + threadIdx.x, y = blockIdx.y * whole.y + threadIdx.y, z = blockIdx.z * whole.z + threadIdx.z;
    u32 seen = blockDim.x | blockDim.y << 6 | blockDim.z << 9 | present << 12 | gridDim.x << 20 | gridDim.y << 24 | gridDim.z << 28;
    atomicAdd(&out[(z * items.y + y) * items.x + x], seen);
}

struct Survey {
    dim3 items, block;
    Buffer<u32> out{items.x * items.y * items.z, zero};
    void* arguments[3] = {&out.dev, &items, &block};

    hipError_t launch(hipStream_t stream = nullptr) {
        return hipExtModuleLaunchKernel(function_of((void*)survey), items.x, items.y, items.z, block.x, block.y, block.z, 0,
                                        stream, arguments, nullptr);
    }
    SLOW void check() {
        out.expect("out", [&](u32 i) {
            auto extent = [](u32 at, u32 all, u32 whole) { return at / whole < all / whole ? whole : all % whole; };
            auto count = [](u32 all, u32 whole) { return (all + whole - 1) / whole; };
            u32 x = extent(i % items.x, items.x, block.x), y = extent(i / items.x % items.y, items.y, block.y);
            u32 z = extent(i / items.x / items.y, items.z, block.z);
            return x | y << 6 | z << 9 | x * y * z << 12 | count(items.x, block.x) << 20 | count(items.y, block.y) << 24 |
                   count(items.z, block.z) << 28;
        });
    }
};

CASE(the_last_blocks_are_partial) {
    for (dim3 items : {dim3(37, 5, 3), dim3(32, 2, 2), dim3(5, 1, 2)}) {
        Survey one{items, dim3(16, 2, 2)};
        HIP_OK(one.launch());
        one.check();
    }
}

CASE(a_captured_launch_keeps_its_partial_blocks) {
    Survey one{dim3(100), dim3(63)};
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(one.launch(stream));
    run(end_capture(stream));
    one.check();
}

CASE(events_surround_a_launch) {
    Buffer<u32> data(N, zero);
    Step one(data.dev, 7);
    hipStream_t stream = new_stream();
    hipEvent_t start = new_event(), stop = new_event();
    hipFunction_t function = function_of(step_address);
    for (int form = 0; form < 3; form++) {
        Gate gate(stream);
        HIP_OK(form == 0   ? hipExtLaunchKernel(step_address, N / 64, 64, one.arguments, 0, stream, start, stop, 0)
               : form == 1 ? hipExtModuleLaunchKernel(function, N, 1, 1, 64, 1, 1, 0, stream, one.arguments, nullptr, start, stop, 1)
                           : hipHccModuleLaunchKernel(function, N, 1, 1, 64, 1, 1, 0, stream, one.arguments, nullptr, start, stop));
        HIP_GIVES(hipErrorNotReady, hipEventQuery(start));
        HIP_GIVES(hipErrorNotReady, hipEventQuery(stop));
        gate.open();
        HIP_OK(hipEventSynchronize(stop));
        HIP_OK(hipStreamQuery(stream));
        float elapsed = -1;
        HIP_OK(hipEventElapsedTime(&elapsed, start, stop));
        CHECK(elapsed > 0);
    }
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipExtLaunchKernel(step_address, N / 64, 64, one.arguments, 0, stream, start, stop, 0));
    hipGraph_t graph = end_capture(stream);
    CHECK_EQ(node_count(graph), 3);
    run(graph);

    HIP_OK(hipEventDestroy(stop));
    HIP_GIVES(hipErrorInvalidValue, hipExtLaunchKernel(step_address, 1, 1, one.arguments, 0, stream, start, stop, 0));
    HIP_GIVES(hipErrorInvalidValue, hipExtModuleLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, stream, one.arguments, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipExtModuleLaunchKernel(function, 1, 1, 1, 0, 1, 1, 0, stream, one.arguments, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipExtModuleLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, stream, one.arguments, nullptr));
    data.expect("data", all(7777));
}

CASE(the_mangled_names_of_older_releases) {
    Buffer<u32> data(N, zero);
    Step one(data.dev, 3);
    for (const char* name : {"_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j",
                             "_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_"}) {
        auto launch = (decltype(hipExtModuleLaunchKernel)*)look_up(name);
        HIP_OK(launch(function_of(step_address), N, 1, 1, 64, 1, 1, 0, nullptr, one.arguments, nullptr, nullptr, nullptr, 0));
    }
    data.expect("data", all(33));
}

CASE(a_launch_in_steps) {
    Buffer<u32> data(N, zero);
    u32 digit = 4;
    HIP_GIVES(hipErrorMissingConfiguration, hipSetupArgument(&digit, 4, 8));
    HIP_OK(hipConfigureCall(N / 64, 64));
    HIP_OK(hipSetupArgument(&digit, 4, 8));
    launch_step(nullptr, data.dev, 1);
    HIP_GIVES(hipErrorInvalidValue, hipSetupArgument(&digit, 4, SIZE_MAX - 1));
    HIP_OK(hipSetupArgument(&data.dev, 8, 0));
    digit = 0;
    HIP_OK(hipLaunchByPtr(step_address));
    HIP_GIVES(hipErrorMissingConfiguration, hipLaunchByPtr(step_address));
    HIP_OK(hipConfigureCall(1, 1));
    HIP_GIVES(hipErrorInvalidDeviceFunction, hipLaunchByPtr(nullptr));
    hipFunction_t function;
    HIP_GIVES(hipErrorInvalidDeviceFunction, hipGetFuncBySymbol(&function, (void*)count_call));
    data.expect("data", all(14));
}

CASE(launches_with_attributes) {
    Buffer<u32> data(N, zero);
    Step one(data.dev, 5);
    LaunchAttribute attributes[] = {{hipLaunchAttributePriority, {-1}}, {hipLaunchAttributeCooperative, {0}}};
    LaunchConfig config = {N / 64, 64, 0, nullptr, attributes, 2};
    DriverLaunchConfig driver = {{N / 64, 1, 1}, {64, 1, 1}, 0, nullptr, attributes, 2};
    auto both_give = [&](hipError_t wanted) {
        HIP_GIVES(wanted, later(hipLaunchKernelExC)(&config, step_address, one.arguments));
        HIP_GIVES(wanted, later(hipDrvLaunchKernelEx)(&driver, function_of(step_address), one.arguments, nullptr));
    };
    both_give(hipSuccess);
    attributes[0].id = 77;
    both_give(hipErrorInvalidValue);
    HIP_GIVES(hipErrorInvalidConfiguration, later(hipLaunchKernelExC)(nullptr, step_address, one.arguments));
    data.expect("data", all(55));

    if (!attribute(hipDeviceAttributeCooperativeLaunch)) return;
    attributes[0].id = hipLaunchAttributePriority, attributes[1].value[0] = 1;
    config.grid.x = driver.grid[0] = 1 << 20;
    both_give(hipErrorCooperativeLaunchTooLarge);
    config.grid.x = driver.grid[0] = 1;
    both_give(hipSuccess);
    data.expect("data", [](u32 i) { return i < 64 ? 5555 : 55; });
}
