// European option prices in double precision: logarithms, exponentials, roots and divisions.
#include "bench.h"

__host__ __device__ double normal(double d) {
    double k = 1 / (1 + 0.2316419 * fabs(d));
    double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    double tail = 0.39894228040143268 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

__host__ __device__ void price(double& call, double& put, double spot, double strike, double years) {
    const double rate = 0.02, volatility = 0.3, spread = volatility * sqrt(years);
    double d = (log(spot / strike) + (rate + 0.5 * volatility * volatility) * years) / spread;
    double discounted = strike * exp(-rate * years), first = normal(d), second = normal(d - spread);
    call = spot * first - discounted * second;
    put = discounted * (1 - second) - spot * (1 - first);
}

__global__ void price_all(double* calls, double* puts, const double* spots, const double* strikes, const double* years) {
    int i = global_thread();
    price(calls[i], puts[i], spots[i], strikes[i], years[i]);
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 14 : 1 << 24;
    auto between = [&](double low, double high, int seed) {
        std::vector<double> values = random_numbers<double>(n, seed);
        for (double& value : values) value = low + value * (high - low);
        return values;
    };
    std::vector<double> spot = between(5, 30, 1), strike = between(1, 100, 2), term = between(0.25, 10, 3);
    DeviceArray<double> spots(spot), strikes(strike), years(term), calls(n), puts(n);

    double seconds =
        bench.time([&] { price_all<<<n / 256, 256>>>(calls.data, puts.data, spots.data, strikes.data, years.data); });

    std::vector<double> got_calls = calls.read(), got_puts = puts.read();
    for (size_t i = 0; i < n; ++i) {
        double call, put;
        price(call, put, spot[i], strike[i], term[i]);
        expect_near(i, got_calls[i], call, 1e-12);
        expect_near(i, got_puts[i], put, 1e-12);
    }
    bench.report("black-scholes", seconds, n / seconds / 1e9, "Goptions/s");
}
