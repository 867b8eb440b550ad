// Many Fourier transforms of 512 points: Stockham's radix-2 passes in shared memory, a block for each.
#include <complex>

#include "bench.h"

constexpr int points = 512, half = points / 2;

__global__ void fft(float2* out, const float2* in) {
    __shared__ float2 buffers[2][points];
    const int thread = threadIdx.x;
    for (int i = thread; i < points; i += half) buffers[0][i] = in[blockIdx.x * points + i];
    int side = 0;
    for (int span = 1; span < points; span *= 2, side ^= 1) {
        __syncthreads();
        int k = thread & (span - 1), to = 2 * thread - k;
        float sine, cosine;
        sincospif(-float(k) / span, &sine, &cosine);
        float2 a = buffers[side][thread], b = buffers[side][thread + half];
        float x = b.x * cosine - b.y * sine, y = b.x * sine + b.y * cosine;
        buffers[side ^ 1][to] = make_float2(a.x + x, a.y + y);
        buffers[side ^ 1][to + span] = make_float2(a.x - x, a.y - y);
    }
    __syncthreads();
    for (int i = thread; i < points; i += half) out[blockIdx.x * points + i] = buffers[side][i];
}

void run(const Bench& bench) {
    const size_t batches = bench.small ? 16 : 1 << 16, n = batches * points;
    std::vector<float> host = random_numbers(2 * n, 1);
    DeviceArray<float> in(host), out(2 * n);

    double seconds = bench.time([&] { fft<<<batches, half>>>((float2*)out.data, (const float2*)in.data); });

    std::vector<float> got = out.read();
    for (size_t i = 0; i < n; i += bench.small ? 7 : 2039) {
        std::complex<double> want;
        for (size_t t = 0, first = i / points * points; t < points; ++t)
            want += std::complex<double>(host[2 * (first + t)], host[2 * (first + t) + 1]) *
                    std::polar(1.0, -2 * M_PI * (t * i % points) / points);
        expect_near(i, got[2 * i], want.real(), 1e-4);
        expect_near(i, got[2 * i + 1], want.imag(), 1e-4);
    }
    bench.report("fft", seconds, n / seconds / 1e9, "Gpoints/s");
}
