// Built as C99 and as C++17 against hipvk's own header.
#include <hip/hip_runtime_api.h>
#include <stdio.h>

int main(void) {
    enum hipError_t error = hipErrorNotReady;
    dim3 grid = {1, 2, 3};
    hipGraphNodeParams node = {hipGraphNodeTypeKernel, {0}, {{0}}, 0};
    hipDeviceProp_t properties;
    node.kernel.gridDim = grid;
    properties.arch.hasDoubles = 1;
    printf("%s %u %u\n", hipGetErrorName(error), node.kernel.gridDim.y, grid.z * properties.arch.hasDoubles);
    return hipGetLastError();
}
