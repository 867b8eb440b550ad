// Stands before glibc's bits/stdint-intn.h and bits/stdint-uintn.h. Up to ROCm 6, HIP's headers have made the 64-bit
// types `long long` by now, and a program that includes <cstdint> or <cmath> would not compile.
#pragma clang system_header
#if HIP_VERSION_MAJOR < 7 && !__HIP_NO_STD_DEFS__
#define int64_t __hiprtc_int64_t
#define uint64_t __hiprtc_uint64_t
#endif
#include_next <bits/stdint-intn.h>
#include_next <bits/stdint-uintn.h>
#undef int64_t
#undef uint64_t
