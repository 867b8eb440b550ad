#include <hip/hip_runtime.h>

#ifndef __HIP_NO_IMAGE_SUPPORT
texture<float, 2> picture;

extern "C" __global__ void scan(float* out) { out[threadIdx.x] = tex2D(picture, threadIdx.x / 4.f + 0.125f, 0.25f); }
#endif
