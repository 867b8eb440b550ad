// float4 and its kind as plain data. As in AMD's headers, only C++ aligns them as kernels do.
#ifndef HIPVK_HIP_VECTOR_TYPES_H
#define HIPVK_HIP_VECTOR_TYPES_H

#ifdef __cplusplus
#define HIPVK_ALIGNED(bytes) alignas(bytes)
#else
#define HIPVK_ALIGNED(bytes)
#endif

#define HIPVK_VECTORS(N, T)                                                                \
    typedef struct N##1 { T x; } N##1;                                                     \
    typedef struct HIPVK_ALIGNED(2 * sizeof(T)) N##2 { T x, y; } N##2;                     \
    typedef struct N##3 { T x, y, z; } N##3;                                               \
    typedef struct HIPVK_ALIGNED(4 * sizeof(T)) N##4 { T x, y, z, w; } N##4;               \
    static inline N##1 make_##N##1(T x) { N##1 v = {x}; return v; }                        \
    static inline N##2 make_##N##2(T x, T y) { N##2 v = {x, y}; return v; }                \
    static inline N##3 make_##N##3(T x, T y, T z) { N##3 v = {x, y, z}; return v; }        \
    static inline N##4 make_##N##4(T x, T y, T z, T w) { N##4 v = {x, y, z, w}; return v; }

HIPVK_VECTORS(char, char)
HIPVK_VECTORS(uchar, unsigned char)
HIPVK_VECTORS(short, short)
HIPVK_VECTORS(ushort, unsigned short)
HIPVK_VECTORS(int, int)
HIPVK_VECTORS(uint, unsigned int)
HIPVK_VECTORS(long, long)
HIPVK_VECTORS(ulong, unsigned long)
HIPVK_VECTORS(longlong, long long)
HIPVK_VECTORS(ulonglong, unsigned long long)
HIPVK_VECTORS(float, float)
HIPVK_VECTORS(double, double)

#undef HIPVK_VECTORS
#undef HIPVK_ALIGNED

#endif
