// A tiled matrix product in double precision.
#include "gemm.h"

void run(const Bench& bench) { run_gemm<double>(bench, "dgemm", 1e-13); }
