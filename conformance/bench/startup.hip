// From the start of a process to its first kernel's result, with warm caches. The program times copies of itself.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "chain.h"

double time_child() {
    int ends[2], status;
    pid_t child;
    char self[] = "/proc/self/exe", *arguments[] = {self, nullptr}, byte;
    if (pipe(ends) != 0 || setenv("BENCH_REPORT_TO", std::to_string(ends[1]).c_str(), 1) != 0) std::exit(1);
    auto start = std::chrono::steady_clock::now();
    if (posix_spawn(&child, self, nullptr, nullptr, arguments, environ) != 0) std::exit(1);
    close(ends[1]);
    bool reported = read(ends[0], &byte, 1) == 1;
    double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    close(ends[0]);
    if (waitpid(child, &status, 0) != child || status != 0 || !reported) std::exit(1);
    return seconds;
}

void run(const Bench& bench) {
    if (const char* parent = std::getenv("BENCH_REPORT_TO")) {
        DeviceArray<unsigned> states(threads);
        advance<<<1, threads>>>(states.data, 0);
        expect_advanced(states.read().data(), 1);
        if (write(std::atoi(parent), "", 1) != 1) std::exit(1);
        return;
    }
    time_child();
    double seconds = bench.median(time_child);
    bench.report_cost("first result", seconds, seconds * 1e3, "ms");
}
