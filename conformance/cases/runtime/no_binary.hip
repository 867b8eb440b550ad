// A program whose only code is for a GPU that is not there.
// variants: -O3 --offload-arch=gfx803
#include "../check.h"

__global__ void store(u32* out) { *out = 1; }

CASE(launch_fails_and_memory_still_works) {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    CHECK(strncmp(properties.gcnArchName, "gfx803", 6) != 0);
    Buffer<u32> out(1, zero);
    for (u32 attempt = 0; attempt < 2; attempt++) {
        store<<<1, 1>>>(out.dev);
        HIP_GIVES(hipErrorNoBinaryForGpu, hipGetLastError());
    }
    out.expect("out", zero);
    HIP_OK(hipMemset(out.dev, 2, 4));
    out.expect("out", [](u32) { return 0x02020202; });
}
