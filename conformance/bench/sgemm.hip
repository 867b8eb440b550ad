// A tiled matrix product in single precision.
#include "gemm.h"

void run(const Bench& bench) { run_gemm<float>(bench, "sgemm", 1e-5); }
