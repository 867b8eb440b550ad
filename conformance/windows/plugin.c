// A library of HIP 7, in a program of any major.
#include <hip/hip_runtime_api.h>

__declspec(dllexport) int follows_hip_7(void* device) {
    hipPointerAttribute_t attributes;
    int shares_the_runtime = hipPointerGetAttributes(&attributes, device) == hipSuccess;
    int keeps_errors = hipSetDevice(-1) != hipSuccess && hipSetDevice(0) == hipSuccess && hipGetLastError() != hipSuccess;
    return shares_the_runtime && attributes.type == hipMemoryTypeDevice && keeps_errors;
}
