// The inline functions of the API: constructors for C, and typed overloads for C++. hip_runtime_api.h includes this.
#ifndef HIPVK_INLINE_H
#define HIPVK_INLINE_H

static inline hipPitchedPtr make_hipPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height) {
    hipPitchedPtr pitched = {pointer, pitch, width, height};
    return pitched;
}

static inline hipPos make_hipPos(size_t x, size_t y, size_t z) {
    hipPos position = {x, y, z};
    return position;
}

static inline hipExtent make_hipExtent(size_t width, size_t height, size_t depth) {
    hipExtent extent = {width, height, depth};
    return extent;
}

#ifdef __cplusplus
// A program may include the header inside an extern "C" block.
extern "C++" {

#include <type_traits>
#include <utility>

// ---- Allocation ----

#ifndef __HIP_DISABLE_CPP_FUNCTIONS__
template <class T> hipError_t hipMalloc(T **pointer, size_t size) { return hipMalloc((void **)pointer, size); }

template <class T> hipError_t hipMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return hipMallocPitch((void **)pointer, pitch, width, height);
}

template <class T> hipError_t hipHostMalloc(T **pointer, size_t size, unsigned int flags = hipHostMallocDefault) {
    return hipHostMalloc((void **)pointer, size, flags);
}

template <class T> hipError_t hipHostAlloc(T **pointer, size_t size, unsigned int flags = hipHostMallocDefault) {
    return hipHostAlloc((void **)pointer, size, flags);
}

template <class T> hipError_t hipMallocManaged(T **pointer, size_t size, unsigned int flags = hipMemAttachGlobal) {
    return hipMallocManaged((void **)pointer, size, flags);
}
#endif

template <class T> hipError_t hipMallocAsync(T **pointer, size_t size, hipStream_t stream) {
    return hipMallocAsync((void **)pointer, size, stream);
}

template <class T> hipError_t hipMallocAsync(T **pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
    return hipMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

template <class T> hipError_t hipMallocFromPoolAsync(T **pointer, size_t size, hipMemPool_t pool, hipStream_t stream) {
    return hipMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

// ---- Device variables, named by themselves ----

template <class T> hipError_t hipGetSymbolAddress(void **pointer, const T &symbol) {
    return hipGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class T> hipError_t hipGetSymbolSize(size_t *size, const T &symbol) {
    return hipGetSymbolSize(size, (const void *)&symbol);
}

template <class T>
hipError_t hipMemcpyToSymbol(const T &symbol, const void *src, size_t size, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
    return hipMemcpyToSymbol((const void *)&symbol, src, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream = 0) {
    return hipMemcpyToSymbolAsync((const void *)&symbol, src, size, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
    return hipMemcpyFromSymbol(dst, (const void *)&symbol, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream = 0) {
    return hipMemcpyFromSymbolAsync(dst, (const void *)&symbol, size, offset, kind, stream);
}

// ---- Occupancy ----

template <class F>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, F kernel, int threads, size_t shared) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads, shared);
}

template <class F>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, F kernel, int threads, size_t shared,
                                                                 unsigned int flags = hipOccupancyDefault) {
    return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, threads, shared, flags);
}

template <class F>
hipError_t hipOccupancyMaxPotentialBlockSize(int *grid, int *block, F kernel, size_t shared = 0, int limit = 0) {
    return hipOccupancyMaxPotentialBlockSize(grid, block, (const void *)kernel, shared, limit);
}

template <class F>
hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, F kernel, size_t shared = 0, int limit = 0,
                                                      unsigned int flags = hipOccupancyDefault) {
    if (flags > hipOccupancyDisableCachingOverride) return hipErrorInvalidValue;
    return hipOccupancyMaxPotentialBlockSize(grid, block, (const void *)kernel, shared, limit);
}

// `shared` gives the dynamic shared memory that a block of some size needs. Of equally good sizes the largest wins.
template <class Shared, class F>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid, int *block, F kernel, Shared shared,
                                                                  int limit = 0,
                                                                  unsigned int flags = hipOccupancyDefault) {
    const void *function = (const void *)kernel;
    if (!grid || !block || !function) return hipErrorInvalidValue;
    int device = 0, best_threads = 0, best_blocks = 0;
    hipDeviceProp_t properties;
    hipFuncAttributes attributes;
    hipError_t error = hipGetDevice(&device);
    if (error == hipSuccess) error = hipGetDeviceProperties(&properties, device);
    if (error == hipSuccess) error = hipFuncGetAttributes(&attributes, function);
    if (error != hipSuccess) return error;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
    for (int threads = limit; threads > 0; threads = (threads - 1) / properties.warpSize * properties.warpSize) {
        int blocks = 0;
        error = hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, function, threads, shared(threads), flags);
        if (error != hipSuccess) return error;
        if (blocks * threads > best_blocks * best_threads) best_blocks = blocks, best_threads = threads;
    }
    *grid = best_blocks * properties.multiProcessorCount;
    *block = best_threads;
    return hipSuccess;
}

template <class Shared, class F>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, F kernel, Shared shared, int limit = 0) {
    return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid, block, kernel, shared, limit);
}

// ---- Launching a kernel that a HIP compiler built in another file ----

namespace hipvk_detail {
// Converts the arguments to the kernel's parameter types, and gives `launch` their addresses.
template <class... Parameters> struct Arguments {
    template <class Launch> static hipError_t pass(Launch launch, Parameters... values) {
        void *addresses[] = {(void *)&values..., nullptr};
        return launch(addresses);
    }
};
}  // namespace hipvk_detail

template <class... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                           hipStream_t stream = 0) {
    return hipLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class F>
hipError_t hipLaunchCooperativeKernel(F kernel, dim3 grid, dim3 block, void **arguments, unsigned int shared = 0,
                                      hipStream_t stream = 0) {
    return hipLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

// As with <<<...>>>, hipGetLastError tells whether the launch failed.
template <class... Parameters, class... Values>
void hipLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared, hipStream_t stream,
                        Values &&...values) {
    auto launch = [&](void **arguments) { return hipLaunchKernel(kernel, grid, block, arguments, shared, stream); };
    hipvk_detail::Arguments<Parameters...>::pass(launch, std::forward<Values>(values)...);
}

template <class... Parameters, class... Values>
void hipExtLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared, hipStream_t stream,
                           hipEvent_t start, hipEvent_t stop, unsigned int flags, Values &&...values) {
    auto launch = [&](void **arguments) {
        return hipExtLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream, start, stop, (int)flags);
    };
    hipvk_detail::Arguments<Parameters...>::pass(launch, std::forward<Values>(values)...);
}

template <class... Parameters, class... Values>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t *config, void (*kernel)(Parameters...), Values &&...values) {
    auto launch = [&](void **arguments) { return hipLaunchKernelExC(config, (const void *)kernel, arguments); };
    return hipvk_detail::Arguments<Parameters...>::pass(launch, std::forward<Values>(values)...);
}

// ---- Textures ----

namespace hipvk_detail {
template <class T, class = void> struct Element { using type = T; };
template <class T> struct Element<T, decltype(void(T::x))> { using type = decltype(T::x); };
}  // namespace hipvk_detail

// For a scalar, or a vector, with elements of up to 32 bits. Any other type has no format.
template <class T> hipChannelFormatDesc hipCreateChannelDesc() {
    using E = typename hipvk_detail::Element<T>::type;
    const int bits = 8 * sizeof(E), count = sizeof(T) / (sizeof(E));
    if (!std::is_arithmetic<E>::value || bits > 32 || count > 4) {
        return hipCreateChannelDesc(0, 0, 0, 0, hipChannelFormatKindNone);
    }
    const hipChannelFormatKind kind = std::is_floating_point<E>::value ? hipChannelFormatKindFloat
                                      : std::is_signed<E>::value       ? hipChannelFormatKindSigned
                                                                       : hipChannelFormatKindUnsigned;
    return hipCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind);
}

inline hipChannelFormatDesc hipCreateChannelDescHalf() {
    return hipCreateChannelDesc(16, 0, 0, 0, hipChannelFormatKindFloat);
}
inline hipChannelFormatDesc hipCreateChannelDescHalf1() { return hipCreateChannelDescHalf(); }
inline hipChannelFormatDesc hipCreateChannelDescHalf2() {
    return hipCreateChannelDesc(16, 16, 0, 0, hipChannelFormatKindFloat);
}
inline hipChannelFormatDesc hipCreateChannelDescHalf4() {
    return hipCreateChannelDesc(16, 16, 16, 16, hipChannelFormatKindFloat);
}

template <class T, int dimensions = hipTextureType1D, hipTextureReadMode mode = hipReadModeElementType>
struct texture : textureReference {
    texture(int normalize = 0, hipTextureFilterMode filter = hipFilterModePoint,
            hipTextureAddressMode address = hipAddressModeClamp, hipChannelFormatDesc desc = hipCreateChannelDesc<T>())
        : textureReference() {
        normalized = normalize;
        readMode = mode;
        filterMode = filter;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
        channelDesc = desc;
    }
};

inline hipError_t hipBindTexture(size_t *offset, const textureReference &texture, const void *pointer,
                                 const hipChannelFormatDesc &desc, size_t size = UINT32_MAX) {
    return hipBindTexture(offset, &texture, pointer, &desc, size);
}
inline hipError_t hipBindTexture(size_t *offset, const textureReference &texture, const void *pointer,
                                 size_t size = UINT32_MAX) {
    return hipBindTexture(offset, texture, pointer, texture.channelDesc, size);
}

inline hipError_t hipBindTexture2D(size_t *offset, const textureReference &texture, const void *pointer,
                                   const hipChannelFormatDesc &desc, size_t width, size_t height, size_t pitch) {
    return hipBindTexture2D(offset, &texture, pointer, &desc, width, height, pitch);
}
inline hipError_t hipBindTexture2D(size_t *offset, const textureReference &texture, const void *pointer, size_t width,
                                   size_t height, size_t pitch) {
    return hipBindTexture2D(offset, texture, pointer, texture.channelDesc, width, height, pitch);
}

inline hipError_t hipBindTextureToArray(const textureReference &texture, hipArray_const_t array,
                                        const hipChannelFormatDesc &desc) {
    return hipBindTextureToArray(&texture, array, &desc);
}
inline hipError_t hipBindTextureToArray(const textureReference &texture, hipArray_const_t array) {
    hipChannelFormatDesc desc;
    const hipError_t error = hipGetChannelDesc(&desc, array);
    return error == hipSuccess ? hipBindTextureToArray(texture, array, desc) : error;
}

inline hipError_t hipBindTextureToMipmappedArray(const textureReference &texture, hipMipmappedArray_const_t array,
                                                 const hipChannelFormatDesc &desc) {
    return hipBindTextureToMipmappedArray(&texture, array, &desc);
}
inline hipError_t hipBindTextureToMipmappedArray(const textureReference &texture, hipMipmappedArray_const_t array) {
    hipArray_t level;
    hipChannelFormatDesc desc;
    hipError_t error = hipGetMipmappedArrayLevel(&level, array, 0);
    if (error == hipSuccess) error = hipGetChannelDesc(&desc, level);
    return error == hipSuccess ? hipBindTextureToMipmappedArray(texture, array, desc) : error;
}

inline hipError_t hipUnbindTexture(const textureReference &texture) { return hipUnbindTexture(&texture); }

}  // extern "C++"
#endif

#endif
