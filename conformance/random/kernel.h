// All that a random kernel includes, on the device and on the host. HIP's headers would take longer than the kernels.
#pragma once

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned;
using i32 = int;
using u64 = unsigned long long;
using i64 = long long;
using u128 = unsigned __int128;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using u32x2 = u32 __attribute__((ext_vector_type(2)));
using u32x4 = u32 __attribute__((ext_vector_type(4)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using u8x4 = u8 __attribute__((ext_vector_type(4)));

#ifdef __HIP_DEVICE_COMPILE__
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global))
#define SHARED __attribute__((shared))
#define REGISTERS(vector, scalar) __attribute__((amdgpu_num_vgpr(vector), amdgpu_num_sgpr(scalar)))
#define WAVE u32(__AMDGCN_WAVEFRONT_SIZE__)
#define THREAD(X, Y) \
    (__builtin_amdgcn_workitem_id_x() + X * (__builtin_amdgcn_workitem_id_y() + Y * __builtin_amdgcn_workitem_id_z()))
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define SCOPE
#define TURN
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
#define BALLOT(vote) u64(__builtin_amdgcn_ballot_w32(vote))
#else
#define BALLOT(vote) u64(__builtin_amdgcn_ballot_w64(vote))
#endif
#define FIRST(value) u32(__builtin_amdgcn_readfirstlane(value))
#define READ_LANE(value, source) u32(__builtin_amdgcn_readlane(value, source))
// RDNA's ds_bpermute stays within each half of a wave64.
#define SHUFFLE(value, source) u32(__builtin_amdgcn_ds_bpermute((source) << 2, value))
#define SWIZZLE(value, source, pattern) u32(__builtin_amdgcn_ds_swizzle(value, pattern))
#define ROW_MOVE(value, control) u32(__builtin_amdgcn_update_dpp(0, i32(value), control, 15, 15, true))
#ifdef __GFX9__
// gfx9 has no row_xmask.
#define DPP(value, source, control) \
    __builtin_choose_expr(control < 0x160, ROW_MOVE(value, control), SWIZZLE(value, source, control % 16 << 10 | 31))
#else
#define DPP(value, source, control) ROW_MOVE(value, control)
#endif
#define BARRIER \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
// See oracle.cpp.
extern "C" {
u32 host_thread(), host_block(), host_wave_size(), host_read(u32 line, u32 value, u32 source);
u64 host_ballot(u32 line, bool vote);
void host_enter(u32 line), host_turn(), host_leave(), host_barrier(u32 line);
}
struct Scope {
    explicit Scope(u32 line) { host_enter(line); }
    ~Scope() { host_leave(); }
};
#define DEVICE
#define KERNEL extern "C"
#define SHARED static
#define REGISTERS(vector, scalar)
#define WAVE host_wave_size()
#define THREAD(X, Y) host_thread()
#define BLOCK host_block()
#define LANE (host_thread() % WAVE)
#define SCOPE Scope scope(__LINE__)
#define TURN host_turn()
#define BALLOT(vote) host_ballot(__LINE__, vote)
#define FIRST(value) host_read(__LINE__, value, 64)
#define READ_LANE(value, source) host_read(__LINE__, value, source)
#define SHUFFLE(value, source) host_read(__LINE__, value, source)
#define SWIZZLE(value, source, pattern) host_read(__LINE__, value, source)
#define DPP(value, source, control) host_read(__LINE__, value, source)
#define BARRIER host_barrier(__LINE__)
#endif

// Hides a value from the optimiser, in a vector ("v") or a scalar ("s") register.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__OPTIMIZE__)
#define PIN(kind, value) asm volatile("" : "+" kind(value))
#else
#define PIN(kind, value)
#endif

#define INLINE static inline DEVICE __attribute__((always_inline))
#define CALLED static DEVICE __attribute__((noinline))
#define BITS(type, ...) __builtin_bit_cast(type, __VA_ARGS__)
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define ATOMIC(operation, scope, pointer, value) \
    __scoped_atomic_##operation(pointer, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_##scope)

template <class T> struct __attribute__((packed)) Unaligned {
    T value;
};

template <class T> INLINE bool carries(T a, T b) { return __builtin_add_overflow(a, b, &a); }
template <class T> INLINE bool borrows(T a, T b) { return __builtin_sub_overflow(a, b, &a); }
INLINE bool opaque(u32 truth) {
    PIN("v", truth);
    return truth;
}
INLINE u64 fold(u32x2 v) { return v.x | u64(v.y) << 32; }
INLINE u64 fold(u32x4 v) { return fold(v.xy) + 3 * fold(v.zw); }
