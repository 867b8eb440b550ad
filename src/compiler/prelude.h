// What a hipRTC program sees before its first line: HIP's device headers, with no header of the C or C++ library.
#pragma clang system_header

#pragma push_macro("CHAR_BIT")
#pragma push_macro("INT_MAX")
#define CHAR_BIT __CHAR_BIT__
#define INT_MAX __INT_MAX__

// Up to ROCm 6 these headers put small copies of <type_traits> in std, which clash with the real one. Kept apart, they
// are found only if the program does not include it.
namespace __hiprtc_std {}
namespace std {
using namespace __hiprtc_std;
}
#define std __hiprtc_std

// The parts of hip_runtime.h, which itself refuses -mwavefrontsize64.
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#include <hip/hip_version.h>
#include <hip/hip_common.h>
#include <hip/amd_detail/amd_hip_runtime.h>
#include <hip/hip_vector_types.h>
#include <hip/hip_bfloat16.h>

#pragma pop_macro("CHAR_BIT")
#pragma pop_macro("INT_MAX")

#if !__HIP_NO_STD_DEFS__
#if __HIPRTC_PTRDIFF_T_IS_LONG_LONG__
typedef long long ptrdiff_t;
#else
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
typedef long clock_t;
namespace std {
using ::clock_t;
using ::ptrdiff_t;
}
#endif

// Under hipRTC these do not include each other, so their order matters.
#include <hip/amd_detail/device_library_decls.h>
#if __has_include(<hip/amd_detail/hip_assert.h>)
#include <hip/amd_detail/hip_assert.h>
#endif
#include <hip/library_types.h>
#include <hip/driver_types.h>
#include <hip/surface_types.h>
#include <hip/amd_detail/amd_channel_descriptor.h>
#include <hip/texture_types.h>
#include <hip/amd_detail/ockl_image.h>
#include <hip/amd_detail/texture_fetch_functions.h>
#include <hip/amd_detail/texture_indirect_functions.h>
#include <hip/amd_detail/amd_surface_functions.h>
#include <hip/amd_detail/amd_hip_complex.h>
#include <hip/amd_detail/amd_hip_math_constants.h>
#include <hip/amd_detail/math_fwd.h>
#include <hip/amd_detail/amd_warp_functions.h>
#include <hip/amd_detail/amd_device_functions.h>
#if __has_include(<hip/amd_detail/amd_warp_sync_functions.h>)
#include <hip/amd_detail/amd_warp_sync_functions.h>
#endif
#include <hip/amd_detail/hip_cooperative_groups_helper.h>
#include <hip/amd_detail/amd_hip_cooperative_groups.h>
#include <hip/amd_detail/amd_hip_unsafe_atomics.h>
#include <hip/amd_detail/amd_hip_atomic.h>
#include <hip/amd_detail/hip_fp16_math_fwd.h>
#include <hip/amd_detail/amd_hip_fp16.h>
#include <hip/amd_detail/amd_math_functions.h>

#undef std
