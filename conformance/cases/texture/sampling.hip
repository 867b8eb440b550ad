// variants: -O3 | -O2 --offload-arch=gfx1100
// slow: gfx1100
#include "texture.h"

#ifndef __HIP_NO_IMAGE_SUPPORT

constexpr u32 count = 64;
enum Shape { Row, Plane, Volume, Rows, Planes, Faces, Cubes };

template <Shape shape> __global__ void look_up(hipTextureObject_t texture, const float4* places, float* out) {
    float4 p = places[threadIdx.x];
    if (shape == Row) out[threadIdx.x] = tex1D<float>(texture, p.x);
    if (shape == Plane) out[threadIdx.x] = tex2D<float>(texture, p.x, p.y);
    if (shape == Volume) out[threadIdx.x] = tex3D<float>(texture, p.x, p.y, p.z);
    if (shape == Rows) out[threadIdx.x] = tex1DLayered<float>(texture, p.x, p.w);
    if (shape == Planes) out[threadIdx.x] = tex2DLayered<float>(texture, p.x, p.y, p.w);
}

constexpr int size[3] = {7, 5, 3};

// Each address mode on each axis, with each filter and both kinds of coordinates.
SLOW static void every_mode(decltype(look_up<Row>)* kernel, hipResourceDesc from, int axes, int layers) {
    Buffer<float4> places(count);
    Buffer<float> out(count);
    for (u32 mode = 0; mode < 16; mode++) {
        hipTextureDesc desc = {};
        for (u32 axis = 0; axis < 3; axis++) desc.addressMode[axis] = hipTextureAddressMode((mode + axis) % 4);
        desc.filterMode = hipTextureFilterMode(mode >> 2 & 1);
        desc.normalizedCoords = mode >> 3;
        desc.borderColor[0] = mode % 3 * 50;
        float in_texels[count][3];
        for (u32 i = 0; i < count; i++) {
            float given[3];
            for (u32 axis = 0; axis < 3; axis++) {
                // In quarter texels. Half the places are far outside; normalized ones avoid the edges of texels.
                int reach = i & 1 ? 20 * size[axis] : 4 * size[axis] + 4;
                int quarters = int(mix(3 * i + axis) % reach) - (i & 1 ? 8 * size[axis] : 2);
                in_texels[i][axis] = quarters / 4.f + (desc.normalizedCoords ? 0.125f : 0);
                given[axis] = in_texels[i][axis] / (desc.normalizedCoords ? size[axis] : 1);
            }
            places[i] = make_float4(given[0], given[1], given[2], i % layers);
        }
        places.upload();
        hipTextureObject_t texture = texture_of(from, desc);
        kernel<<<1, count>>>(texture, places.dev, out.dev);
        out.download();
        for (u32 i = 0; i < count; i++) {
            size_t first = i % layers * size[0] * (axes > 1 ? size[1] : 1);
            // A weight may be off by 1/256 on each axis.
            double tolerance = desc.filterMode == hipFilterModeLinear ? 0.5 * axes : 0;
            check_near(out[i], sample(desc, axes, size, in_texels[i], first), tolerance, "mode and lane", 100 * mode + i);
        }
        HIP_OK(hipDestroyTextureObject(texture));
    }
}

static hipResourceDesc floats(hipExtent extent, u32 flags = 0) { return resource(array_of<float>(extent, flags, texel)); }

IMAGE_CASE(row) { every_mode(look_up<Row>, floats({7, 0, 0}), 1, 1); }
IMAGE_CASE(plane) { every_mode(look_up<Plane>, floats({7, 5, 0}), 2, 1); }
IMAGE_CASE(volume) { every_mode(look_up<Volume>, floats({7, 5, 3}), 3, 1); }
IMAGE_CASE(layered_rows) { every_mode(look_up<Rows>, floats({7, 0, 4}, hipArrayLayered), 1, 4); }
IMAGE_CASE(layered_planes) { every_mode(look_up<Planes>, floats({7, 5, 4}, hipArrayLayered), 2, 4); }

IMAGE_CASE(pitched) {
    Buffer<float> rows(64 * 5, [](size_t i) { return i % 64 < 7 ? texel(i / 64 * 7 + i % 64) : NAN; });
    every_mode(look_up<Plane>, pitched_resource(rows.dev, 7, 5, 256), 2, 1);
}

// Reads raw channels, so that one kernel serves every format. Its three parts read an array, rows and linear memory.
__global__ void channels(hipTextureObject_t array, hipTextureObject_t rows, hipTextureObject_t linear, uint4* out) {
    u32 i = threadIdx.x;
    out[i] = tex2D<uint4>(array, i, 0);
    out[count + i] = tex2D<uint4>(rows, i, 0);
    out[2 * count + i] = tex1Dfetch<uint4>(linear, i);
}

static float quotient(int whole, int bits) { return fmaxf(-1, whole / float((1 << bits) - 1)); }

IMAGE_CASE(formats) {
    Buffer<u16> bytes(8 * count, [](size_t i) { return mix(i) & 0xbfff | 0x0400; });
    Buffer<u32> out(12 * count);
    for (u32 choice = 0; choice < 54; choice++) {
        int bits = 8 << choice % 3, used = 1 << choice / 3 % 3;
        auto kind = hipChannelFormatKind(choice / 9 % 3);
        bool real = kind == hipChannelFormatKindFloat, normalize = choice / 27;
        if (real && (bits == 8 || normalize)) continue;
        hipChannelFormatDesc format = {bits, used > 1 ? bits : 0, used > 2 ? bits : 0, used > 2 ? bits : 0, kind};
        hipArray_t array;
        HIP_OK(hipMallocArray(&array, &format, count, 1));
        transfer(array, bytes.host, true);
        hipResourceDesc rows = pitched_resource(bytes.dev, count, 1, 1024), linear = linear_resource(bytes.dev, 8 * count);
        rows.res.pitch2D.desc = linear.res.linear.desc = format;
        hipTextureDesc desc = {};
        desc.readMode = hipTextureReadMode(normalize);
        hipTextureObject_t textures[] = {texture_of(resource(array), desc), texture_of(rows, desc), texture_of(linear, desc)};
        channels<<<1, count>>>(textures[0], textures[1], textures[2], (uint4*)out.dev);
        out.download();
        for (u32 i = 0; i < out.size; i++) {
            if (i % 4 >= used) continue;
            u32 raw = 0;
            memcpy(&raw, (u8*)bytes.host + (i / 4 % count * used + i % 4) * bits / 8, bits / 8);
            bool is_signed = kind == hipChannelFormatKindSigned;
            i32 whole = is_signed ? i32(raw << (32 - bits)) >> (32 - bits) : raw;
            if (normalize && bits < 32) {
                check_near(as<float>(out[i]), quotient(whole, bits - is_signed), 0, "format and channel", 1000 * choice + i);
            } else {
                if (real && bits == 16) whole = as<i32>(ldexpf(as<float>((raw & 0x8000) << 16 | (raw & 0x7fff) << 13), 112));
                check_element(out[i], u32(whole), "format and channel", 1000 * choice + i);
            }
        }
        for (hipTextureObject_t texture : textures) HIP_OK(hipDestroyTextureObject(texture));
        HIP_OK(hipFreeArray(array));
    }
}

__global__ void every_texel(hipTextureObject_t texture, float* out) {
    out[global_id()] = tex2D<float>(texture, threadIdx.x, blockIdx.x);
}

template <class T> SLOW void check_quotients() {
    constexpr u32 values = 1 << 8 * sizeof(T);
    hipTextureDesc desc = {};
    desc.readMode = hipReadModeNormalizedFloat;
    hipArray_t array = array_of<T>({64, values / 64, 0}, 0, [](size_t i) { return i; });
    Buffer<float> out(values);
    every_texel<<<values / 64, 64>>>(texture_of(resource(array), desc), out.dev);
    out.expect("quotient", [](size_t i) { return quotient(T(i), 8 * sizeof(T) - (T(-1) < 0)); });
}

IMAGE_CASE(every_normalized_integer_is_the_nearest_float) {
    check_quotients<u8>();
    check_quotients<signed char>();
    check_quotients<u16>();
    check_quotients<short>();
}

IMAGE_CASE(normalized_blends_keep_their_fractions_and_borders_are_texels) {
    hipTextureDesc desc = {{hipAddressModeBorder, hipAddressModeBorder}};
    desc.readMode = hipReadModeNormalizedFloat;
    desc.borderColor[0] = 0.3f;
    hipArray_t array = array_of<u16>({2, 1, 0}, 0, [](size_t i) { return i; });
    Buffer<float4> places(2, [](size_t i) { return make_float4(i ? 1 : -2, 0.5, 0, 0); });
    Buffer<float> out(2);
    for (auto filter : {hipFilterModePoint, hipFilterModeLinear}) {
        desc.filterMode = filter;
        look_up<Plane><<<1, 2>>>(texture_of(resource(array), desc), places.dev, out.dev);
        out.download();
        check_near(out[0] * 65535., 19661, 0.01, "border", filter);
        // NVIDIA's sampler itself rounds a blend to the texel's 16 bits.
        bool blends = filter == hipFilterModeLinear, rounds = blends && strstr(device_properties().name, "NVIDIA");
        check_near(out[1] * 65535., blends ? 0.5 : 1, rounds ? 0.51 : 0.01, "between", filter);
    }
}

IMAGE_CASE(row_in_linear_memory) {
    Buffer<float> values(16, texel), out(count);
    for (int normalized : {0, 1}) {
        // The filter and the address mode do not apply.
        hipTextureDesc desc = {{hipAddressModeClamp}, hipFilterModeLinear};
        desc.normalizedCoords = normalized;
        Buffer<float4> places(count, [&](int i) { return make_float4((i - 8) / (normalized ? 32.f : 4.f), 0, 0, 0); });
        look_up<Row><<<1, count>>>(texture_of(linear_resource(values.dev, 8), desc), places.dev, out.dev);
        out.expect("texel", [](size_t i) { return i >= 8 && i < 40 ? texel(i / 4 - 2) : 0; });
    }
}

IMAGE_CASE(srgb) {
    hipTextureDesc desc = {};
    desc.readMode = hipReadModeNormalizedFloat;
    desc.sRGB = 1;
    hipArray_t array = array_of<uchar4>({count, 1, 0}, 0, [](size_t i) { return make_uchar4(4 * i, 0, 0, 0); });
    Buffer<float4> places(count, [](size_t i) { return make_float4(i, 0, 0, 0); });
    Buffer<float> out(count);
    look_up<Plane><<<1, count>>>(texture_of(resource(array), desc), places.dev, out.dev);
    out.download();
    for (u32 i = 0; i < count; i++) {
        double c = 4 * i / 255.;
        check_near(out[i], c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4), 0.004, "red", i);
    }
}

__global__ void beyond(hipTextureObject_t texture, int2* out) {
    short2 border = tex2D<short2>(texture, -1, 0);
    *out = make_int2(border.x, border.y);
    // Never reached: that a kernel holds a cube map lookup does not stop it.
    if (border.x == 1) out->x = texCubemap<int>(texture, 1, border.y, 0);
}

IMAGE_CASE(integer_borders) {
    hipTextureDesc desc = {{hipAddressModeBorder, hipAddressModeBorder}};
    const int color[] = {-5, 7};
    memcpy(desc.borderColor, color, sizeof color);
    Buffer<short2> rows(64);
    hipArray_t array = array_of<short2>({2, 2, 0}, 0, [](size_t) { return make_short2(2, 3); });
    for (hipResourceDesc from : {resource(array), pitched_resource(rows.dev, 2, 1, 256)}) {
        Buffer<int> out(2);
        beyond<<<1, 1>>>(texture_of(from, desc), (int2*)out.dev);
        out.expect("border", [&](size_t i) { return color[i]; });
    }
}

__global__ void add_one(int* values) { values[global_id()]++; }
__global__ void fetch(hipTextureObject_t linear, hipTextureObject_t rows, int* out) {
    int i = global_id();
    out[i] = tex1Dfetch<int>(linear, i - 2) + 1000 * tex2D<int>(rows, i % 64, i / 64);
}

IMAGE_CASE(memory_shows_later_writes_and_ends_in_zeros) {
    Buffer<int> values(128, [](size_t i) { return i; }), out(128);
    hipTextureObject_t linear = texture_of(linear_resource(values.dev, 100));
    hipTextureObject_t rows = texture_of(pitched_resource(values.dev, 64, 2, 256));
    for (int added = 1; added < 3; added++) {
        add_one<<<1, 128>>>(values.dev);
        fetch<<<1, 128>>>(linear, rows, out.dev);
        out.expect("sum", [&](int i) { return (i >= 2 && i < 102 ? i - 2 + added : 0) + 1000 * (i + added); });
    }
}

__global__ void choose(const hipTextureObject_t* textures, int* out) {
    u32 i = threadIdx.x;
    int by_wave = tex1D<int>(textures[__builtin_amdgcn_readfirstlane(i / 64)], 0);
    out[i] = 100 * by_wave + (i % 5 ? tex1D<int>(textures[i % 4], 0) : 0);
}

// Unoptimised code gives the instruction its offset of zero in a register.
__global__ void fetch_with_offset(hipTextureObject_t linear, int* out) {
    using Pair = u32 __attribute__((ext_vector_type(2)));
    using Descriptor = u32 __attribute__((ext_vector_type(4)));
    asm volatile("buffer_load_format_x %0, %1, %2, %3 idxen offen\n s_waitcnt vmcnt(0)"
                 : "=v"(out[threadIdx.x])
                 : "v"(Pair{threadIdx.x, 0}), "s"(*(Descriptor ADDRESS_SPACE_CONSTANT*)linear), "s"(0));
}

IMAGE_CASE(fetch_with_an_offset_register) {
    Buffer<int> values(8, mix), out(8);
    fetch_with_offset<<<1, 8>>>(texture_of(linear_resource(values.dev, 8)), out.dev);
    out.expect("fetched", mix);
}

IMAGE_CASE(objects_differ_between_waves_and_lanes) {
    Buffer<hipTextureObject_t> textures(4, [](size_t n) {
        return texture_of(resource(array_of<int>({1, 0, 0}, 0, [&](size_t) { return n + 1; })));
    });
    Buffer<int> out(256);
    choose<<<1, 256>>>(textures.dev, out.dev);
    out.expect("chosen", [](size_t i) { return 100 * (i / 64 + 1) + (i % 5 ? i % 4 + 1 : 0); });
}

// The headers of HIP 6.2 number the channels of tex2Dgather from 1, so this calls what is behind it.
__global__ void gather(hipTextureObject_t texture, float* out) {
    auto image = (u32 ADDRESS_SPACE_CONSTANT*)texture;
    float2 place(threadIdx.x % 6 + 1, threadIdx.x / 6 + 1);
    auto four = __ockl_image_gather4g_2D(image, image + HIP_SAMPLER_OBJECT_OFFSET_DWORD, place.data);
    for (int i = 0; i < 4; i++) out[4 * threadIdx.x + i] = four[i];
}

IMAGE_CASE(gather) {
    need_levels_and_gathers();
    auto pair = [](size_t i) { return make_float2(-1, texel(i)); };
    Buffer<float2> rows(32 * 5, [&](size_t i) { return pair(i / 32 * 7 + i % 32); });
    hipArray_t array = array_of<float2>({7, 5, 0}, hipArrayTextureGather, pair);
    for (hipResourceDesc from : {resource(array), pitched_resource(rows.dev, 7, 5, 256)}) {
        Buffer<float> out(4 * 24);
        gather<<<1, 24>>>(texture_of(from), out.dev);
        const int corner[] = {7, 8, 1, 0};
        out.expect("corner", [&](size_t i) { return texel(i / 4 / 6 * 7 + i / 4 % 6 + corner[i % 4]); });
    }
}

__global__ void levels(hipTextureObject_t texture, float* out, float width) {
    u32 i = threadIdx.x;
    out[i] = tex2DLod<float>(texture, 0.3f, 0.6f, i * 0.25f + 0.125f);
    float step = (1 << i % 4) * width / 16;
    out[16 + i] = tex2DGrad<float>(texture, 0.3f, 0.6f, make_float2(step, 0), make_float2(0, step));
    // The compiler gives this one 16-bit coordinates and a 16-bit result.
    out[32 + i] = opaque(_Float16(tex2DLod<float>(texture, 0.25f, 0.5f, opaque(_Float16(2)))));
}

IMAGE_CASE(mipmaps) {
    need_levels_and_gathers();
    hipResourceDesc from = {};
    from.resType = hipResourceTypeMipmappedArray;
    hipChannelFormatDesc format = hipCreateChannelDesc<float>();
    HIP_OK(hipMallocMipmappedArray(&from.res.mipmap.mipmap, &format, {16, 16, 0}, 4));
    for (u32 level = 0; level < 4; level++) {
        hipArray_t array;
        HIP_OK(hipGetMipmappedArrayLevel(&array, from.res.mipmap.mipmap, level));
        fill<float>(array, [&](size_t) { return level; });
    }
    enum { Nearest, Blended, Biased, InTexels, Clamped, Viewed };
    for (int setting : {Nearest, Blended, Biased, InTexels, Clamped, Viewed}) {
        hipTextureDesc desc = {};
        desc.normalizedCoords = setting != InTexels;
        desc.mipmapFilterMode = setting == Nearest ? hipFilterModePoint : hipFilterModeLinear;
        desc.mipmapLevelBias = setting == Biased ? -1 : 0;
        if (setting == Clamped) desc.minMipmapLevelClamp = 1, desc.maxMipmapLevelClamp = 2;
        hipResourceViewDesc view = {hipResViewFormatFloat1, 16, 16, 0, 1, 2};
        Buffer<float> out(48);
        levels<<<1, 16>>>(texture_of(from, desc, setting == Viewed ? &view : nullptr), out.dev, setting == InTexels ? 16 : 1);
        out.download();
        for (u32 i = 0; i < 48; i++) {
            double level = (i < 16 ? i * 0.25 + 0.125 : i < 32 ? i % 4 : 2) + desc.mipmapLevelBias;
            // A view counts from its first level, but a gradient means the same texels.
            if (setting == Viewed && i / 16 != 1) level++;
            level = setting >= Clamped ? fmin(fmax(level, 1), 2) : fmin(fmax(level, 0), 3);
            check_near(out[i], setting == Nearest ? round(level) : level, 0.07, "setting and lane", 100 * setting + i);
        }
    }
    HIP_OK(hipFreeMipmappedArray(from.res.mipmap.mipmap));
}

IMAGE_CASE(views_reinterpret_and_select_layers) {
    hipArray_t array = array_of<u32>({7, 5, 4}, hipArrayLayered, [](size_t i) { return as<u32>(texel(i)); });
    hipResourceViewDesc view = {hipResViewFormatFloat1, 7, 5, 4, 0, 0, 1, 2};
    hipTextureDesc desc = {};
    desc.filterMode = hipFilterModeLinear;
    Buffer<float4> places(4, [](size_t i) { return make_float4(1, 0.5, 0, i); });
    Buffer<float> out(4);
    look_up<Planes><<<1, 4>>>(texture_of(resource(array), desc, &view), places.dev, out.dev);
    out.download();
    for (u32 i = 0; i < 4; i++) check_near(out[i], (texel(i ? 70 : 35) + texel(i ? 71 : 36)) / 2, 0.5, "layer", i);
}

static hipSurfaceObject_t surface_of(hipArray_t array) {
    hipResourceDesc from = resource(array);
    hipSurfaceObject_t surface;
    HIP_OK(hipCreateSurfaceObject(&surface, &from));
    return surface;
}

// Each thread reads a texel and writes its complement. The threads reach past the array on every side.
template <class T, Shape shape> __global__ void invert(hipSurfaceObject_t surface, u32* outside) {
    int x = (threadIdx.x - 1) * sizeof(T), y = threadIdx.y - 1, z = threadIdx.z - (blockDim.z > 1);
    T value;
    if (shape == Row) surf1Dread(&value, surface, x);
    if (shape == Plane) surf2Dread(&value, surface, x, y);
    if (shape == Volume) surf3Dread(&value, surface, x, y, z);
    if (shape == Planes) surf2DLayeredread(&value, surface, x, y, z);
    if (shape == Faces) surfCubemapread(&value, surface, x, y, z);
    if (shape == Cubes) surfCubemapLayeredread(&value, surface, x, y, z % 6, z / 6);
    if (threadIdx.x == 0 && value != T(0)) atomicAdd(outside, 1);
    value = ~value;
    if (shape == Row) surf1Dwrite(value, surface, x);
    if (shape == Plane) surf2Dwrite(value, surface, x, y);
    if (shape == Volume) surf3Dwrite(value, surface, x, y, z);
    if (shape == Planes) surf2DLayeredwrite(value, surface, x, y, z);
    if (shape == Faces || shape == Cubes) surfCubemapwrite(value, surface, x, y, z);
}

template <class T, Shape shape> SLOW void check_surface(hipExtent extent, u32 flags = 0) {
    size_t bytes = sizeof(T) * extent.width * at_least_one(extent.height) * at_least_one(extent.depth);
    u8* host = zeroed<u8>(bytes);
    for (size_t i = 0; i < bytes; i++) host[i] = mix(i);
    hipArray_t array = array_of<T>(extent, flags | hipArraySurfaceLoadStore, [&](size_t i) { return ((T*)host)[i]; });
    hipSurfaceObject_t surface = surface_of(array);
    Buffer<u32> outside(1, zero);
    invert<T, shape><<<1, dim3(extent.width + 2, extent.height ? extent.height + 2 : 1, extent.depth ? extent.depth + 2 : 1)>>>(
        surface, outside.dev);
    outside.expect("texels outside that are not zero", zero);
    transfer(array, host, false);
    for (size_t i = 0; i < bytes; i++) check_element(host[i], u8(~mix(i)), "byte", i);
    HIP_OK(hipDestroySurfaceObject(surface));
}

IMAGE_CASE(surfaces) {
    check_surface<short, Row>({7, 0, 0});
    check_surface<char4, Plane>({7, 5, 0});
    check_surface<uint2, Volume>({7, 5, 3});
    check_surface<u8, Planes>({7, 5, 3}, hipArrayLayered);
}

IMAGE_CASE(cube_faces_of_surfaces_are_layers) {
    check_surface<int, Faces>({3, 3, 0});
    check_surface<int, Faces>({3, 3, 6}, hipArrayLayered);
    check_surface<int, Cubes>({3, 3, 12}, hipArrayLayered);
}

__global__ void paint(hipSurfaceObject_t surface, float* out) {
    surf2Dwrite(float(threadIdx.x), surface, 4 * threadIdx.x, 0);
    __syncthreads();
    surf2Dread(out + threadIdx.x, surface, 4 * (count - 1 - threadIdx.x), 0);
}

IMAGE_CASE(surface_writes_reach_the_block_and_then_textures) {
    hipArray_t array = array_of<float>({count, 1, 0}, hipArraySurfaceLoadStore, texel);
    hipTextureObject_t texture = texture_of(resource(array));
    Buffer<float4> places(count, [](size_t i) { return make_float4(i, 0, 0, 0); });
    Buffer<float> mirrored(count), sampled(count);
    paint<<<1, count>>>(surface_of(array), mirrored.dev);
    look_up<Plane><<<1, count>>>(texture, places.dev, sampled.dev);
    mirrored.expect("mirrored", [](size_t i) { return count - 1 - i; });
    sampled.expect("sampled", [](size_t i) { return i; });
}

IMAGE_CASE(an_object_of_the_wrong_shape_fails_the_launch) {
    Buffer<float4> places(1, [](size_t) { return make_float4(0, 0, 0, 0); });
    float* out;
    HIP_OK(hipMalloc(&out, 4));
    // gfx9, which has a wave of 64, takes the number of axes from the object, but still tells linear memory apart.
    if (wave_size() == 64) fetch<<<1, 1>>>(texture_of(floats({7, 5, 0})), texture_of(floats({7, 5, 0})), (int*)out);
    else look_up<Volume><<<1, 1>>>(texture_of(floats({7, 5, 0})), places.dev, out);
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
    HIP_OK(hipDeviceReset());
    exit(failures != 0);
}

#endif
