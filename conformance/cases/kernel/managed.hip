// __managed__ variables. They have a program of their own, as they are registered before main.
#include "../check.h"

__managed__ u32 counter = 17;
__managed__ double samples[300] = {1.5, 2.5};
__managed__ double* chosen;

__global__ void update() {
    atomicAdd(&counter, 1);
    samples[threadIdx.x] += threadIdx.x;
}

CASE(shared_by_host_and_device) {
    CHECK_EQ(counter, 17);
    CHECK_EQ(samples[1], 2.5);
    samples[299] = 1000;
    for (u32 round = 1; round <= 2; round++) {
        update<<<1, 300>>>();
        finish();
        CHECK_EQ(counter, 17 + 305 * round - 5);
        CHECK_EQ(samples[1], 2.5 + round);
        CHECK_EQ(samples[299], 1000.0 + 299 * round);
        counter += 5;
    }
}

__global__ void advance() {
    *chosen = 8;
    chosen = &samples[20];
}

CASE(one_address_on_both_sides) {
    chosen = &samples[10];
    advance<<<1, 1>>>();
    finish();
    CHECK_EQ(samples[10], 8.0);
    CHECK_EQ(chosen, &samples[20]);
}
