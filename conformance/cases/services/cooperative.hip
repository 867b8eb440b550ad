// Cooperative launches. gfx1030 synchronises a grid with an instruction, and gfx1100 with a counter.
// variants: -O3 | -O3 --offload-arch=gfx1100 | -O3 --offload-arch=gfx1100 -mcode-object-version=4
// slow: version=4 gfx1100
// module: cooperative.module.hip
#include "../check.h"
#include "cooperative.module.hip"

SLOW u32 most_blocks(u32 threads, size_t shared = 0) {
    if (!attribute(hipDeviceAttributeCooperativeLaunch)) skip("the device has no cooperative launch");
    int each = 0;
    HIP_OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, threads, shared));
    CHECK(each > 0);
    return each * attribute(hipDeviceAttributeMultiprocessorCount);
}

struct Rotation {
    u32 blocks, threads, rounds = 5;
    Buffer<u32> values{blocks * threads, mix};
    void* arguments[2] = {&values.dev, &rounds};

    hipError_t launch(u32 shared = 0, hipStream_t stream = nullptr) {
        return hipLaunchCooperativeKernel((void*)rotate, blocks, threads, arguments, shared, stream);
    }
    SLOW void check(u32 launches = 1) {
        u32 turns = launches * rounds;
        values.expect("values", [&](u32 i) { return mix((i + turns * (threads + 1)) % values.size) + turns; });
    }
};

CASE(the_largest_grid_meets_and_a_larger_is_refused) {
    for (u32 threads : {32, 96, 1024}) {
        u32 shared = threads == 96 ? 20000 : 0;
        Rotation all{most_blocks(threads, shared), threads};
        HIP_OK(all.launch(shared));
        all.blocks++;
        HIP_GIVES(hipErrorCooperativeLaunchTooLarge, all.launch(shared));
        all.check();
    }
}

CASE(full_grids_on_two_streams) {
    Rotation both[] = {{most_blocks(96), 96}, {most_blocks(96), 96}};
    hipStream_t streams[] = {new_stream(), new_stream()};
    for (u32 i = 0; i < 6; i++) HIP_OK(both[i % 2].launch(0, streams[i % 2]));
    for (Rotation& each : both) each.check(3);
}

CASE(a_plain_launch_has_no_valid_grid) {
    Buffer<u32> values(64);
    rotate<<<2, 32>>>(values.dev, 1);
    values.expect("values", zero);
}

CASE(from_a_module) {
    Rotation all{most_blocks(32), 32};
    char path[4096] = {};
    CHECK(readlink("/proc/self/exe", path, sizeof path - 4) > 0);
    hipModule_t module;
    hipFunction_t function;
    HIP_OK(hipModuleLoad(&module, strcat(path, ".co")));
    HIP_OK(hipModuleGetFunction(&function, module, "rotate"));
    auto launch = [&](u32 blocks, u32 threads) {
        return hipModuleLaunchCooperativeKernel(function, blocks, 1, 1, threads, 1, 1, 0, nullptr, all.arguments);
    };
    HIP_GIVES(hipErrorCooperativeLaunchTooLarge, launch(all.blocks + 1, 32));
    HIP_GIVES(hipErrorInvalidValue, launch(1, 0));
    HIP_OK(launch(all.blocks, 32));
    all.check();
}
