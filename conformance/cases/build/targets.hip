// One program with fat binaries for different targets, and one more that it loads later.
// variants: -O3 --offload-arch=gfx1030
// linked: targets.module.hip --offload-arch=gfx1100 -DENTRY=linked
// library: targets.module.hip --offload-arch=gfx1010 -mcode-object-version=4 -DENTRY=loaded
#include <dlfcn.h>

#include "../check.h"

extern "C" void linked(u32* value);

__global__ void twice(u32* value) { *value *= 2; }

CASE(all_run_in_one_stream) {
    char path[4096] = {};
    CHECK(readlink("/proc/self/exe", path, sizeof path - 4) > 0);
    strcat(path, ".so");
    Buffer<u32> value(1, zero);
    u32 wanted = 0;
    for (u32 round = 1; round <= 2; round++) {
        linked(value.dev);
        twice<<<1, 1>>>(value.dev);
        void* library = dlopen(path, RTLD_NOW);
        if (!library) return fail("%s", dlerror());
        ((void (*)(u32*))dlsym(library, "loaded"))(value.dev);
        twice<<<1, 1>>>(value.dev);
        // The library's variable starts afresh each time that it is loaded.
        wanted = 2 * (2 * (wanted + 1100 + round) + 1001);
        value.expect("value", [&](u32) { return wanted; });
        CHECK_EQ(dlclose(library), 0);
    }
}
