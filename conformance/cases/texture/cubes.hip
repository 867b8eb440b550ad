// Cube maps: arrays, lookups by direction, layers, levels and surfaces.
// variants: -O2 | -O2 --offload-arch=gfx906
// slow: gfx906
#include "texture.h"

#ifndef __HIP_NO_IMAGE_SUPPORT

constexpr u32 count = 192;
constexpr int width = 4;

// A direction of any length through each face in turn. It keeps off the edges of texels.
SLOW static float4 direction(size_t i) {
    float s = (mix(2 * i) % 32 + 0.5f) / 16 - 1, t = (mix(2 * i + 1) % 32 + 0.5f) / 16 - 1, length = 1 + i % 7;
    const float4 faces[] = {{1, -t, -s, 0}, {-1, -t, s, 0}, {s, 1, t, 0}, {s, -1, -t, 0}, {s, -t, 1, 0}, {-s, -t, -1, 0}};
    return faces[i % 6] * length;
}

// By the table in CUDA's programming guide.
SLOW static double wanted(const hipTextureDesc& desc, float4 d, int size, int cube) {
    float x = fabsf(d.x), y = fabsf(d.y), z = fabsf(d.z), major = fmaxf(x, fmaxf(y, z));
    int face = z == major ? 4 + (d.z < 0) : y == major ? 2 + (d.y < 0) : d.x < 0;
    const float s[] = {-d.z, d.z, d.x, d.x, d.x, -d.x}, t[] = {-d.y, -d.y, d.z, -d.z, -d.y, -d.y};
    const float place[] = {(s[face] / major + 1) / 2 * size, (t[face] / major + 1) / 2 * size};
    const int sizes[] = {size, size};
    return sample(desc, 2, sizes, place, (6 * cube + face) * size * size);
}

__global__ void look_up(hipTextureObject_t texture, const float4* places, float* out) {
    float4 p = places[threadIdx.x];
    out[threadIdx.x] = texCubemap<float>(texture, p.x, p.y, p.z);
}

__global__ void look_up_layer(hipTextureObject_t texture, const float4* places, float* out, int layer, float level) {
    float4 p = places[threadIdx.x];
    out[threadIdx.x] = texCubemapLayeredLod<float>(texture, p.x, p.y, p.z, layer, level);
}

SLOW static void expect(Buffer<float>& out, const hipTextureDesc& desc, int size, int cube, float4 (*place)(size_t) = direction) {
    float got[count];
    HIP_OK(hipMemcpy(got, out.dev, sizeof got, hipMemcpyDeviceToHost));
    double tolerance = desc.filterMode == hipFilterModeLinear ? 1 : 0;
    for (u32 i = 0; i < count; i++) check_near(got[i], wanted(desc, place(i), size, cube), tolerance, "out", i);
}

IMAGE_CASE(faces_filters_and_address_modes) {
    hipArray_t array = array_of<float>({width, width, 6}, hipArrayCubemap, texel);
    Buffer<float4> places(count, direction);
    Buffer<float> out(count);
    for (auto filter : {hipFilterModePoint, hipFilterModeLinear})
        for (auto mode : {hipAddressModeClamp, hipAddressModeWrap, hipAddressModeBorder})
            for (int normalized : {0, 1}) {
                hipTextureDesc desc = {{mode, mode, mode}, filter};
                desc.normalizedCoords = normalized;
                look_up<<<1, count>>>(texture_of(resource(array), desc), places.dev, out.dev);
                expect(out, desc, width, 0);
            }
}

IMAGE_CASE(corners_stay_on_their_face) {
    auto corner = [](size_t i) { return make_float4(i & 1 ? -1 : 1, i & 2 ? -1 : 1, i & 4 ? -1 : 1, 0) * float(1 + i / 8); };
    Buffer<float4> places(count, corner);
    Buffer<float> out(count);
    hipTextureDesc desc = {};
    desc.normalizedCoords = 1;
    look_up<<<1, count>>>(texture_of(resource(array_of<float>({width, width, 6}, hipArrayCubemap, texel)), desc), places.dev, out.dev);
    expect(out, {{hipAddressModeClamp, hipAddressModeClamp}}, width, 0, corner);
}

IMAGE_CASE(layers_and_levels) {
    need_levels_and_gathers();
    hipResourceDesc from = {hipResourceTypeMipmappedArray};
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    HIP_OK(hipMallocMipmappedArray(&from.res.mipmap.mipmap, &format, {width, width, 18}, 2, hipArrayCubemap | hipArrayLayered));
    for (u32 level : {0, 1}) {
        hipArray_t array;
        HIP_OK(hipGetMipmappedArrayLevel(&array, from.res.mipmap.mipmap, level));
        fill<float>(array, texel);
    }
    Buffer<float4> places(count, direction);
    Buffer<float> out(count);
    hipTextureObject_t texture = texture_of(from);
    for (int layer : {-1, 0, 1, 2, 3, 1 << 20})
        for (int level : {0, 1}) {
            look_up_layer<<<1, count>>>(texture, places.dev, out.dev, layer, level);
            expect(out, {}, width >> level, layer < 0 ? 0 : layer > 2 ? 2 : layer);
        }
    hipResourceViewDesc view = {hipResViewFormatFloat1, width, width, 18, 0, 0, 1, 2};
    look_up_layer<<<1, count>>>(texture_of(from, {}, &view), places.dev, out.dev, 0, 0);
    expect(out, {}, width, 1);
}

__global__ void paint(hipSurfaceObject_t surface, const float* texels) {
    surfCubemapwrite(texels[(blockIdx.x * width + threadIdx.y) * width + threadIdx.x], surface, 4 * threadIdx.x, threadIdx.y, blockIdx.x);
}

IMAGE_CASE(a_surface_paints_the_faces) {
    hipResourceDesc from = resource(array_of<float>({width, width, 6}, hipArrayCubemap | hipArraySurfaceLoadStore, zero));
    hipSurfaceObject_t surface;
    HIP_OK(hipCreateSurfaceObject(&surface, &from));
    Buffer<float> texels(6 * width * width, texel), out(count);
    Buffer<float4> places(count, direction);
    paint<<<6, dim3(width, width)>>>(surface, texels.dev);
    look_up<<<1, count>>>(texture_of(from), places.dev, out.dev);
    expect(out, {}, width, 0);
}

IMAGE_CASE(faces_are_square_and_come_in_sixes) {
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    hipArray_t array;
    size_t most = device_properties().maxTextureCubemap;
    CHECK(most >= 4096);
    for (hipExtent extent : {hipExtent{4, 5, 6}, {4, 4, 0}, {4, 4, 5}, {4, 4, 12}, {most + 1, most + 1, 6}})
        HIP_GIVES(hipErrorInvalidValue, hipMalloc3DArray(&array, &format, extent, hipArrayCubemap));
    for (hipExtent extent : {hipExtent{4, 0, 6}, {4, 4, 0}, {4, 4, 8}})
        HIP_GIVES(hipErrorInvalidValue, hipMalloc3DArray(&array, &format, extent, hipArrayCubemap | hipArrayLayered));
}

IMAGE_CASE(a_layered_array_is_no_cube) {
    if (wave_size() == 64) skip("gfx9 takes the shape from the object");
    Buffer<float4> places(1, direction);
    float* out;
    HIP_OK(hipMalloc(&out, 4));
    look_up<<<1, 1>>>(texture_of(resource(array_of<float>({width, width, 6}, hipArrayLayered, texel))), places.dev, out);
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
    HIP_OK(hipDeviceReset());
    exit(failures != 0);
}

#endif
