#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

// Each round, every thread takes a value from the next block. So each barrier has to hold, and to order memory.
extern "C" __global__ void rotate(unsigned* values, unsigned rounds) {
    auto grid = cooperative_groups::this_grid();
    unsigned id = grid.thread_rank(), size = grid.size();
    if (!grid.is_valid()) {
        values[id] = 0;
        return;
    }
    for (unsigned round = 0; round < rounds; round++) {
        unsigned taken = values[(id + blockDim.x + 1) % size];
        grid.sync();
        values[id] = taken + 1;
        grid.sync();
    }
}
