// Arrays with known contents, and a sampler on the host.
#pragma once

#include "../check.h"

// Texture references are deprecated, and still part of HIP.
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

// gfx940 to gfx942 have no images. Their compiler refuses the texture functions, and defines __HIP_NO_IMAGE_SUPPORT.
#define IMAGE_CASE(name)                                                  \
    SLOW static void with_images_##name();                                \
    CASE(name) {                                                          \
        if (!attribute(hipDeviceAttributeImageSupport)) skip("no images"); \
        with_images_##name();                                             \
    }                                                                     \
    static void with_images_##name()

inline hipDeviceProp_t device_properties() {
    hipDeviceProp_t properties;
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    return properties;
}

// gfx90a samples only the first level and cannot gather. Its compiler makes an empty kernel of one that tries.
inline void need_levels_and_gathers() {
    if (!strncmp(device_properties().gcnArchName, "gfx90a", 6)) skip("gfx90a has no instruction for this");
}

inline size_t at_least_one(size_t size) { return size ? size : 1; }

// The float that the test arrays hold at an index.
inline float texel(size_t index) { return mix(index) % 1000 / 8.f; }

// Copies a whole array to or from packed host memory.
SLOW inline void transfer(hipArray_t array, void* host, bool to_array) {
    hipChannelFormatDesc desc;
    hipExtent extent;
    HIP_OK(hipArrayGetInfo(&desc, &extent, nullptr, array));
    hipMemcpy3DParms copy = {};
    copy.extent = {extent.width, at_least_one(extent.height), at_least_one(extent.depth)};
    size_t row = extent.width * (desc.x + desc.y + desc.z + desc.w) / 8;
    (to_array ? copy.srcPtr : copy.dstPtr) = {host, row, row, copy.extent.height};
    (to_array ? copy.dstArray : copy.srcArray) = array;
    copy.kind = to_array ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost;
    HIP_OK(hipMemcpy3D(&copy));
}

template <class T, class F> SLOW void fill(hipArray_t array, F element) {
    hipExtent extent;
    HIP_OK(hipArrayGetInfo(nullptr, &extent, nullptr, array));
    size_t count = extent.width * at_least_one(extent.height) * at_least_one(extent.depth);
    T* host = zeroed<T>(count);
    for (size_t i = 0; i < count; i++) host[i] = element(i);
    transfer(array, host, true);
    free(host);
}

template <class T, class F> SLOW hipArray_t array_of(hipExtent extent, u32 flags, F element) {
    hipArray_t array;
    hipChannelFormatDesc desc = hipCreateChannelDesc<T>();
    HIP_OK(hipMalloc3DArray(&array, &desc, extent, flags));
    fill<T>(array, element);
    return array;
}

inline hipResourceDesc resource(hipArray_t array) {
    hipResourceDesc desc = {};
    desc.resType = hipResourceTypeArray;
    desc.res.array.array = array;
    return desc;
}

template <class T> hipResourceDesc linear_resource(T* memory, size_t count) {
    hipResourceDesc desc = {};
    desc.resType = hipResourceTypeLinear;
    desc.res.linear = {memory, hipCreateChannelDesc<T>(), count * sizeof(T)};
    return desc;
}

template <class T> hipResourceDesc pitched_resource(T* memory, size_t width, size_t height, size_t pitch) {
    hipResourceDesc desc = {};
    desc.resType = hipResourceTypePitch2D;
    desc.res.pitch2D = {memory, hipCreateChannelDesc<T>(), width, height, pitch};
    return desc;
}

SLOW inline hipTextureObject_t texture_of(hipResourceDesc from, hipTextureDesc desc = {},
                                          const hipResourceViewDesc* view = nullptr) {
    hipTextureObject_t texture;
    HIP_OK(hipCreateTextureObject(&texture, &from, &desc, view));
    return texture;
}

// The texel that an index reads along one axis, or -1 for the border.
SLOW inline int address(int index, int size, hipTextureAddressMode mode, bool normalized) {
    int turn = (index % (2 * size) + 2 * size) % (2 * size);
    if (mode == hipAddressModeWrap && normalized) return turn % size;
    if (mode == hipAddressModeMirror && normalized) return turn < size ? turn : 2 * size - 1 - turn;
    if (index >= 0 && index < size) return index;
    return mode == hipAddressModeBorder ? -1 : index < 0 ? 0 : size - 1;
}

// Samples texel() at a place in texels. The texture starts at the index `first`.
SLOW inline double sample(const hipTextureDesc& desc, int axes, const int* size, const float* place, size_t first) {
    bool linear = desc.filterMode == hipFilterModeLinear;
    double sum = 0;
    for (int corner = 0; corner < (linear ? 1 << axes : 1); corner++) {
        double weight = 1;
        bool outside = false;
        size_t index = first, stride = 1;
        for (int axis = 0; axis < axes; stride *= size[axis++]) {
            double at = place[axis] - (linear ? 0.5 : 0), low = floor(at);
            int far = corner >> axis & 1;
            if (linear) weight *= far ? at - low : 1 - (at - low);
            int found = address(low + far, size[axis], desc.addressMode[axis], desc.normalizedCoords);
            outside |= found < 0;
            index += found * stride;
        }
        sum += weight * (outside ? desc.borderColor[0] : texel(index));
    }
    return sum;
}

SLOW inline void check_near(double got, double wanted, double tolerance, const char* what, size_t index) {
    if (!(fabs(got - wanted) <= tolerance)) fail("%s[%zu]: got %g, wanted %g", what, index, got, wanted);
}
