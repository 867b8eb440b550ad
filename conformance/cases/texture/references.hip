// module: references.module.hip
#include "../by_name.h"
#include "texture.h"

#ifndef __HIP_NO_IMAGE_SUPPORT

texture<int, 1> line;
texture<u8, 2, hipReadModeNormalizedFloat> grey;
texture<float, 2> levels;

__global__ void read_line(int* out, int first) { out[threadIdx.x] = tex1Dfetch(line, first + threadIdx.x); }
__global__ void read_grey(float* out) { out[threadIdx.x] = 255 * tex2D(grey, threadIdx.x, 1.5f); }
__global__ void read_level(float* out) { *out = tex2DLod(levels, 0.5f, 0.5f, 1); }

IMAGE_CASE(rebinding_leaves_earlier_launches_alone) {
    Buffer<int> first(64, [](size_t i) { return i; }), second(64, [](size_t i) { return 100 + i; }), out(16);
    size_t offset, told;
    HIP_OK(hipBindTexture(nullptr, line, first.dev));
    read_line<<<1, 8>>>(out.dev, 0);
    HIP_GIVES(hipErrorInvalidValue, hipBindTexture(nullptr, line, second.dev + 3, 24));
    HIP_OK(hipBindTexture(&offset, line, second.dev + 3, 24));
    read_line<<<1, 8>>>(out.dev + 8, offset / 4);
    out.expect("fetched", [](size_t i) { return i < 8 ? i : i < 14 ? 95 + i : 0; });
    const textureReference* found;
    HIP_OK(hipGetTextureReference(&found, &line));
    HIP_OK(hipGetTextureAlignmentOffset(&told, found));
    CHECK_EQ(told, offset);
    HIP_OK(hipUnbindTexture(line));
    CHECK(line.textureObject == nullptr);
}

IMAGE_CASE(arrays_and_rows) {
    Buffer<u8> rows(512, [](size_t i) { return i / 256 * 80 + i % 256 * 10; });
    hipArray_t array = array_of<u8>({8, 2, 0}, 0, [](size_t i) { return 10 * i; });
    grey.filterMode = hipFilterModeLinear;
    for (bool pitched : {false, true}) {
        Buffer<float> out(8);
        HIP_OK(pitched ? hipBindTexture2D(nullptr, grey, rows.dev, 8, 2, 256) : hipBindTextureToArray(grey, array));
        read_grey<<<1, 8>>>(out.dev);
        out.download();
        for (u32 i = 0; i < 8; i++) check_near(out[i], i ? 75 + 10 * i : 80, 1, "grey", i);
    }
}

IMAGE_CASE(mipmaps) {
    need_levels_and_gathers();
    hipMipmappedArray_t mipmap;
    hipArray_t level;
    HIP_OK(hipMallocMipmappedArray(&mipmap, &levels.channelDesc, {2, 2, 0}, 2));
    HIP_OK(hipGetMipmappedArrayLevel(&level, mipmap, 1));
    fill<float>(level, texel);
    levels.normalized = 1;
    HIP_OK(hipBindTextureToMipmappedArray(&levels, mipmap, &levels.channelDesc));
    Buffer<float> out(1);
    read_level<<<1, 1>>>(out.dev);
    out.expect("level", texel);

    hipMipmappedArray_t told;
    Buffer<float> again(1);
    HIP_OK(hipUnbindTexture(levels));
    HIP_OK(hipTexRefSetMipmappedArray(&levels, mipmap, HIP_TRSA_OVERRIDE_FORMAT));
    HIP_OK(hipTexRefGetMipMappedArray(&told, &levels));
    CHECK(told == mipmap);
    read_level<<<1, 1>>>(again.dev);
    again.expect("level", texel);
}

IMAGE_CASE(in_a_module) {
    char path[4100] = {};
    CHECK(readlink("/proc/self/exe", path, 4096) > 0);
    strcat(path, ".co");
    hipModule_t module;
    hipFunction_t scan;
    textureReference* picture;
    HIP_OK(hipModuleLoad(&module, path));
    HIP_OK(hipModuleGetFunction(&scan, module, "scan"));
    HIP_GIVES(hipErrorNotFound, hipModuleGetTexRef(&picture, module, "portrait"));
    HIP_OK(hipModuleGetTexRef(&picture, module, "picture"));
    Buffer<float> out(8), rows(128, [](size_t i) { return -texel(i); });
    void* parameters[] = {&out.dev};

    // Settings count whether they come before the binding or after it.
    hipArray_t array = array_of<float>({4, 2, 0}, 0, texel), told;
    HIP_OK(hipTexRefSetFlags(picture, HIP_TRSF_NORMALIZED_COORDINATES));
    HIP_OK(hipTexRefSetArray(picture, array, HIP_TRSA_OVERRIDE_FORMAT));
    HIP_OK(hipTexRefSetAddressMode(picture, 0, hipAddressModeMirror));
    HIP_OK(hipModuleLaunchKernel(scan, 1, 1, 1, 8, 1, 1, 0, nullptr, parameters, nullptr));
    out.expect("array", [](size_t i) { return texel(i < 4 ? i : 7 - i); });
    HIP_OK(hipTexRefGetArray(&told, picture));
    CHECK(told == array);

    HIP_ARRAY_DESCRIPTOR desc = {4, 2, HIP_AD_FORMAT_FLOAT, 1};
    HIP_OK(hipTexRefSetAddress2D(picture, &desc, rows.dev, 256));
    HIP_OK(hipModuleLaunchKernel(scan, 1, 1, 1, 8, 1, 1, 0, nullptr, parameters, nullptr));
    out.expect("rows", [](size_t i) { return -texel(i < 4 ? i : 7 - i); });
    hipDeviceptr_t address;
    HIP_OK(hipTexRefSetAddress(nullptr, picture, rows.dev + 64, 16));
    HIP_OK(hipTexRefGetAddress(&address, picture));
    CHECK(address == rows.dev + 64);
    HIP_GIVES(hipErrorInvalidValue, hipTexRefGetArray(&told, picture));
    HIP_OK(hipModuleUnload(module));
}

IMAGE_CASE(settings_read_back) {
    hipTextureAddressMode address;
    hipTextureFilterMode filter, between;
    hipArray_Format format;
    u32 flags;
    int channels, anisotropy;
    float bias, least, greatest, color[4] = {1, 2, 3, 4}, border[4];
    HIP_OK(hipTexRefSetBorderColor(&levels, color));
    HIP_OK(hipTexRefGetBorderColor(border, &levels));
    CHECK(!memcmp(color, border, sizeof color));
    HIP_OK(hipTexRefSetAddressMode(&levels, 1, hipAddressModeBorder));
    HIP_OK(hipTexRefSetFilterMode(&levels, hipFilterModeLinear));
    HIP_OK(hipTexRefSetMipmapFilterMode(&levels, hipFilterModeLinear));
    HIP_OK(hipTexRefSetFlags(&levels, HIP_TRSF_SRGB));
    HIP_OK(hipTexRefSetFormat(&levels, HIP_AD_FORMAT_HALF, 2));
    HIP_OK(hipTexRefSetMaxAnisotropy(&levels, 4));
    HIP_OK(hipTexRefSetMipmapLevelBias(&levels, 0.5));
    HIP_OK(hipTexRefSetMipmapLevelClamp(&levels, 1, 3));
    HIP_OK(hipTexRefGetAddressMode(&address, &levels, 1));
    HIP_OK(hipTexRefGetFilterMode(&filter, &levels));
    HIP_OK(hipTexRefGetMipmapFilterMode(&between, &levels));
    HIP_OK(hipTexRefGetFlags(&flags, &levels));
    HIP_OK(hipTexRefGetFormat(&format, &channels, &levels));
    HIP_OK(hipTexRefGetMaxAnisotropy(&anisotropy, &levels));
    HIP_OK(hipTexRefGetMipmapLevelBias(&bias, &levels));
    HIP_OK(hipTexRefGetMipmapLevelClamp(&least, &greatest, &levels));
    CHECK(address == hipAddressModeBorder && filter == hipFilterModeLinear && between == hipFilterModeLinear);
    CHECK(flags == HIP_TRSF_SRGB && format == HIP_AD_FORMAT_HALF && channels == 2 && anisotropy == 4);
    CHECK(bias == 0.5 && least == 1 && greatest == 3);
    HIP_GIVES(hipErrorInvalidValue, hipTexRefSetAddressMode(&levels, 3, hipAddressModeWrap));
}

// The compiler registers a variable of such a type with __hipRegisterSurface.
template <class T, int dimensions> struct __attribute__((device_builtin_surface_type)) Surface : surfaceReference {};
Surface<void, 1> canvas;

__global__ void read_canvas(float* out) { surf1Dread(out + threadIdx.x, canvas.surfaceObject, 4 * threadIdx.x); }

// HIP 5 gave the two functions C++ names.
IMAGE_CASE(a_surface_variable) {
    hipResourceDesc from = resource(array_of<float>({4, 0, 0}, hipArraySurfaceLoadStore, texel));
    hipSurfaceObject_t surface;
    HIP_OK(call_by_name("_Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc", &surface, &from));
    HIP_OK(hipMemcpyToSymbol(canvas, &surface, sizeof surface));
    Buffer<float> out(4);
    read_canvas<<<1, 4>>>(out.dev);
    out.expect("texel", texel);
    HIP_OK(call_by_name("_Z23hipDestroySurfaceObjectP13__hip_surface", surface));
}

#endif
