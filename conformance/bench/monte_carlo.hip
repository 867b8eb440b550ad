// The payoff of an Asian option along random price paths: a 64-bit generator, Box-Muller and an exponential a step.
#include "bench.h"

constexpr int steps = 64;

__host__ __device__ float uniform(unsigned long long& state) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    unsigned mixed = (state ^ state >> 18) >> 27, turn = state >> 59;
    return (((mixed >> turn | mixed << (-turn & 31)) >> 8) + 1) / 16777216.0f;
}

__host__ __device__ float payoff(unsigned long long state) {
    float price = 100, sum = 0;
    for (int step = 0; step < steps; ++step) {
        float length = sqrtf(-2 * logf(uniform(state)));
        price *= expf(0.0003f + 0.025f * length * cosf(6.2831853f * uniform(state)));
        sum += price;
    }
    return fmaxf(sum / steps - 95, 0);
}

__global__ void simulate(float* payoffs) { payoffs[global_thread()] = payoff(global_thread()); }

void run(const Bench& bench) {
    const size_t paths = bench.small ? 1 << 10 : 1 << 22;
    DeviceArray<float> payoffs(paths);

    double seconds = bench.time([&] { simulate<<<paths / 256, 256>>>(payoffs.data); });

    std::vector<float> got = payoffs.read();
    for (size_t i = 0; i < paths; i += bench.small ? 1 : 37) expect_near(i, got[i], payoff(i), 2e-3);
    bench.report("monte carlo", seconds, paths * steps / seconds / 1e9, "Gsteps/s");
}
