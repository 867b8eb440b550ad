// HIP source, for hipcc.
#include <hip/hip_runtime.h>
#include <stdio.h>

__global__ void square(int* values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
    int* values;
    if (hipMallocManaged(&values, 8 * sizeof(int))) return 1;
    square<<<1, 8>>>(values);
    if (hipGetLastError() || hipDeviceSynchronize() || values[7] != 49) return 2;
    puts("launched");
}
