// Macros for code that a host compiler builds.
#ifndef HIPVK_HIP_COMMON_H
#define HIPVK_HIP_COMMON_H

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

// A header that is shared with device code marks its functions and variables with these.
#if !defined(__HIP__) && !defined(__host__)
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#endif

#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#ifdef __cplusplus
#define HIPVK_DEFAULT(value) = value
#else
#define HIPVK_DEFAULT(value)
#endif

#endif
