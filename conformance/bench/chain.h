// A tiny kernel whose every launch needs the result of the one before.
#pragma once

#include "bench.h"

constexpr unsigned threads = 256;

__host__ __device__ inline unsigned next(unsigned state, unsigned step) { return state * 1664525u + step; }

__global__ void advance(unsigned* states, unsigned step) {
    states[threadIdx.x] = next(states[threadIdx.x], step + threadIdx.x);
}

// The steps count up and start again at `period`. One that is lost, repeated or out of order changes the result.
inline void expect_advanced(const unsigned* got, unsigned steps, unsigned period = ~0u) {
    for (unsigned thread = 0; thread < threads; ++thread) {
        unsigned want = 0;
        for (unsigned step = 0; step < steps; ++step) want = next(want, step % period + thread);
        expect_near(thread, got[thread], want, 0);
    }
}
