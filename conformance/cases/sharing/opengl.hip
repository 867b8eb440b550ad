// Buffers and images that are shared with OpenGL.
// needs: opengl
// also-without: external_memory
// slow: explicit_shared_layout every_
#include "opengl.h"

#include "../services/capture.h"
#include "../texture/texture.h"

using Resource = hipGraphicsResource_t;

SLOW static GLuint new_buffer(u32 count, GLuint buffer = 0) {
    u32* words = zeroed<u32>(count);
    for (u32 i = 0; i < count; i++) words[i] = mix(i);
    if (!buffer) GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(BufferData)(GL_ARRAY_BUFFER, 4 * count, words, GL_DYNAMIC_DRAW);
    return buffer;
}

// Word i must be mix(i) + added.
SLOW static void expect_buffer(GLuint buffer, u32 count, u32 added) {
    GL(BindBuffer)(GL_ARRAY_BUFFER, buffer);
    auto words = (const u32*)GL(MapBufferRange)(GL_ARRAY_BUFFER, 0, 4 * count, GL_MAP_READ_BIT);
    for (u32 i = 0; i < count; i++) check_element(words[i], mix(i) + added, "word", i);
    GL(UnmapBuffer)(GL_ARRAY_BUFFER);
    CHECK_EQ(GL(GetError)(), GL_NO_ERROR);
}

SLOW static Resource registered(GLuint buffer, u32 flags = 0) {
    Resource resource = nullptr;
    HIP_OK(hipGraphicsGLRegisterBuffer(&resource, buffer, flags));
    return resource;
}

SLOW static GLuint new_texture(GLenum format, int width, int height) {
    GLuint texture;
    GL(CreateTextures)(GL_TEXTURE_2D, 1, &texture);
    GL(TextureStorage2D)(texture, 1, format, width, height);
    return texture;
}

__global__ void add(u32* words, u32 count, u32 added) {
    if (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < count) words[i] += added;
}

SLOW static void add_to(Resource resource, u32 count, u32 added, hipStream_t stream = nullptr) {
    u32* words = nullptr;
    size_t size = 0;
    HIP_OK(hipGraphicsMapResources(1, &resource, stream));
    HIP_OK(hipGraphicsResourceGetMappedPointer((void**)&words, &size, resource));
    CHECK_EQ(size, 4 * count);
    if (failures) stop();
    add<<<count / 64 + 1, 64, 0, stream>>>(words, count, added);
    HIP_OK(hipGraphicsUnmapResources(1, &resource, stream));
}

CASE(a_kernel_writes_a_buffer) {
    new_context();
    int device = -1;
    u32 count = 0;
    HIP_OK(hipGLGetDevices(&count, &device, 1, hipGLDeviceListAll));
    CHECK(count == 1 && device >= 0);
    HIP_OK(hipSetDevice(device));

    GLuint buffer = new_buffer(1001);
    Resource resource = registered(buffer);
    add_to(resource, 1001, 5);
    expect_buffer(buffer, 1001, 5);
    add_to(resource, 1001, 2, new_stream(hipStreamNonBlocking));
    expect_buffer(buffer, 1001, 7);
    // New contents, and then a new size.
    for (u32 count : {1001, 70001}) {
        new_buffer(count, buffer);
        add_to(resource, count, 3);
        expect_buffer(buffer, count, 3);
    }
    HIP_OK(hipGraphicsUnregisterResource(resource));

    add_to(registered(buffer, hipGraphicsRegisterFlagsReadOnly), 70001, 0);
    expect_buffer(buffer, 70001, 3);
    resource = registered(buffer, hipGraphicsRegisterFlagsWriteDiscard);
    add_to(resource, 70001, 1);
    expect_buffer(buffer, 70001, 4);
}

// Only hipvk's log tells the two ways apart.
CASE(contents_stay_on_a_device_that_both_use) {
    restart_with("HIPVK_LOG", "info");
    new_context();
    char name[256];
    HIP_OK(hipDeviceGetName(name, sizeof name, 0));
    if (!strstr((const char*)GL(GetString)(GL_RENDERER), name)) skip("OpenGL runs on another device");
    Resource resource = registered(new_buffer(1 << 14));
    Capture capture(stderr);
    HIP_OK(hipGraphicsMapResources(1, &resource));
    const char *log = capture.end(), *hidden = getenv("HIPVK_DISABLE");
    if (!*log) skip("the runtime is not hipvk");
    CHECK(strstr(log, hidden && strstr(hidden, "external_memory") ? "through the host" : "through shared device memory"));
}

__global__ void paint(hipSurfaceObject_t to, hipTextureObject_t from) {
#ifndef __HIP_NO_IMAGE_SUPPORT
    int x = threadIdx.x, y = blockIdx.x;
    uchar4 seen = tex2D<uchar4>(from, x, y);
    surf2Dwrite(make_uchar4(x, y, seen.x, seen.w + x), to, 4 * x, y);
#endif
}

CASE(a_kernel_writes_a_texture) {
    new_context();
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    constexpr int width = 37, height = 11;
    GLuint textures[] = {new_texture(GL_RGBA8, width, height), new_texture(GL_RGBA8, width, height)}, framebuffer;
    GL(CreateFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    Resource both[2];
    HIP_OK(hipGraphicsGLRegisterImage(both, textures[0], GL_TEXTURE_2D, hipGraphicsRegisterFlagsSurfaceLoadStore));
    HIP_OK(hipGraphicsGLRegisterImage(both + 1, textures[1], GL_TEXTURE_2D, hipGraphicsRegisterFlagsReadOnly));
    for (u8 frame : {51, 204}) {
        GL(NamedFramebufferTexture)(framebuffer, GL_COLOR_ATTACHMENT0, textures[1], 0);
        GL(ClearColor)(frame / 255.f, 0, 0, 1 / 255.f);
        GL(Clear)(GL_COLOR_BUFFER_BIT);

        HIP_OK(hipGraphicsMapResources(2, both));
        hipArray_t arrays[2];
        for (int i : {0, 1}) HIP_OK(hipGraphicsSubResourceGetMappedArray(arrays + i, both[i], 0, 0));
        hipResourceDesc to = resource(arrays[0]), from = resource(arrays[1]);
        hipTextureDesc plain = {};
        hipSurfaceObject_t surface;
        hipTextureObject_t texture;
        HIP_OK(hipCreateSurfaceObject(&surface, &to));
        HIP_OK(hipCreateTextureObject(&texture, &from, &plain, nullptr));
        if (failures) stop();
        paint<<<height, width>>>(surface, texture);
        HIP_OK(hipGraphicsUnmapResources(2, both));

        u32 pixels[width * height];
        GL(NamedFramebufferTexture)(framebuffer, GL_COLOR_ATTACHMENT0, textures[0], 0);
        GL(ReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        for (u32 i = 0; i < width * height; i++) {
            check_element(pixels[i], i % width | i / width << 8 | frame << 16 | (1 + i % width) << 24, "pixel", i);
        }
    }
}

struct Format {
    GLenum internal, layout, type;
    int channels, bytes;
    hipChannelFormatKind kind;
};

struct Shape {
    GLenum target;
    int width, height, depth, levels;
};

// No texel is a NaN or a denormal, nor the second way of writing -1.
static u8 pattern(u32 seed, u32 at) { return 4 + mix(1000 * seed + at) % 0x70; }

// OpenGL fills each level. HIP checks and refills each layer, and OpenGL checks that.
SLOW static void exchange(Shape shape, Format format) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    GLenum target = shape.target;
    bool is_cube = target == GL_TEXTURE_CUBE_MAP, is_flat = target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY;
    auto size_of = [&](int level) {
        auto half = [&](int size, bool halves) { return at_least_one(halves ? size >> level : size); };
        return hipExtent{half(shape.width, true), half(shape.height, !is_flat), half(shape.depth, target == GL_TEXTURE_3D)};
    };
    GL(PixelStorei)(GL_PACK_ALIGNMENT, 1);
    GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 1);
    GLuint texture;
    GL(CreateTextures)(target, 1, &texture);
    if (target == GL_TEXTURE_1D) GL(TextureStorage1D)(texture, shape.levels, format.internal, shape.width);
    else if (!shape.depth || is_cube) GL(TextureStorage2D)(texture, shape.levels, format.internal, shape.width, shape.height);
    else GL(TextureStorage3D)(texture, shape.levels, format.internal, shape.width, shape.height, shape.depth);
    static u8 bytes[1 << 16];
    auto fill = [&](u32 seed, u32 start, u32 size) {
        for (u32 i = 0; i < size; i++) bytes[i] = pattern(seed, start + i);
    };
    auto expect = [&](const char* source, u32 seed, u32 start, u32 size) {
        for (u32 i = 0; i < size; i++) {
            if (bytes[i] == pattern(seed, start + i)) continue;
            return fail("target %#x, format %#x, seed %u: byte %u from %s is wrong", target, format.internal, seed, start + i, source);
        }
    };
    Resource resource;
    hipArray_t array;
    HIP_OK(hipGraphicsGLRegisterImage(&resource, texture, target, 0));

    // A driver may remember the first round in the second.
    for (u32 seed : {0, 20}) {
        for (int level = 0; level < shape.levels; level++) {
            auto [width, height, depth] = size_of(level);
            fill(seed + level, 0, width * height * depth * format.bytes);
            if (target == GL_TEXTURE_1D) GL(TextureSubImage1D)(texture, level, 0, width, format.layout, format.type, bytes);
            else if (!shape.depth) GL(TextureSubImage2D)(texture, level, 0, 0, width, height, format.layout, format.type, bytes);
            else GL(TextureSubImage3D)(texture, level, 0, 0, 0, width, height, depth, format.layout, format.type, bytes);
        }
        CHECK_EQ(GL(GetError)(), GL_NO_ERROR);

        HIP_OK(hipGraphicsMapResources(1, &resource));
        for (int level = 0; level < shape.levels; level++) {
            auto [width, height, depth] = size_of(level);
            u32 layers = is_flat ? height : target == GL_TEXTURE_3D ? 1 : depth, size = width * height * depth * format.bytes / layers;
            for (u32 layer = 0; layer < layers; layer++) {
                hipChannelFormatDesc desc;
                hipExtent extent;
                HIP_OK(hipGraphicsSubResourceGetMappedArray(&array, resource, layer, level));
                HIP_OK(hipArrayGetInfo(&desc, &extent, nullptr, array));
                CHECK(desc.f == format.kind && desc.x * format.channels == 8 * format.bytes && extent.width == width);
                CHECK(extent.height == (is_flat ? 0 : height) && extent.depth == (target == GL_TEXTURE_3D ? depth : 0));
                transfer(array, bytes, false);
                expect("OpenGL", seed + level, layer * size, size);
                fill(seed + 10 + level, layer * size, size);
                transfer(array, bytes, true);
            }
            HIP_GIVES(hipErrorInvalidValue, hipGraphicsSubResourceGetMappedArray(&array, resource, layers, level));
        }
        HIP_GIVES(hipErrorInvalidValue, hipGraphicsSubResourceGetMappedArray(&array, resource, 0, shape.levels));
        HIP_OK(hipGraphicsUnmapResources(1, &resource));

        for (int level = 0; level < shape.levels; level++) {
            auto [width, height, depth] = size_of(level);
            GL(GetTextureImage)(texture, level, format.layout, format.type, sizeof bytes, bytes);
            expect("HIP", seed + 10 + level, 0, width * height * depth * format.bytes);
        }
    }
    HIP_OK(hipGraphicsUnregisterResource(resource));
}

constexpr auto natural = hipChannelFormatKindUnsigned, integer = hipChannelFormatKindSigned, real = hipChannelFormatKindFloat;
static const Format formats[] = {
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1, 1, natural},
    {GL_RG8_SNORM, GL_RG, GL_BYTE, 2, 2, integer},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, 4, natural},
    {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, 4, 4, integer},
    {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 2, 4, natural},
    {GL_R16I, GL_RED_INTEGER, GL_SHORT, 1, 2, integer},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 4, 8, real},
    {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 2, 8, natural},
    {GL_R32I, GL_RED_INTEGER, GL_INT, 1, 4, integer},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, 4, 16, real},
};
static const Shape shapes[] = {
    {GL_TEXTURE_1D, 21, 0, 0, 2},        {GL_TEXTURE_1D_ARRAY, 9, 3, 0, 2}, {GL_TEXTURE_2D, 13, 5, 0, 4},
    {GL_TEXTURE_RECTANGLE, 7, 3, 0, 1},  {GL_TEXTURE_2D_ARRAY, 5, 7, 3, 2}, {GL_TEXTURE_3D, 5, 3, 7, 3},
    {GL_TEXTURE_CUBE_MAP, 3, 3, 6, 2},   {GL_TEXTURE_CUBE_MAP_ARRAY, 3, 3, 12, 1},
};

CASE(each_shape_and_format_of_texture_goes_both_ways) {
    new_context();
    for (u32 i = 0; i < 10; i++) exchange(shapes[i % 8], formats[i]);
}

CASE(every_shape_goes_both_ways_in_every_format) {
    new_context();
    for (Shape shape : shapes) {
        for (Format format : formats) exchange(shape, format);
    }
}

// A driver may keep some of them on the host.
CASE(every_kind_of_buffer_goes_both_ways) {
    new_context();
    u32 lasting = GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    for (u32 count : {1, 35, 1 << 18}) {
        for (u32 kind : {0u, (u32)GL_CLIENT_STORAGE_BIT, lasting, (u32)GL_STREAM_READ, (u32)GL_STREAM_COPY, (u32)GL_STATIC_DRAW}) {
            GLuint source = new_buffer(count), buffer;
            GL(CreateBuffers)(1, &buffer);
            if (kind >= GL_STREAM_DRAW) GL(NamedBufferData)(buffer, 4 * count, nullptr, kind);
            else GL(NamedBufferStorage)(buffer, 4 * count, nullptr, kind | GL_MAP_READ_BIT);
            Resource resource = registered(buffer);
            for (u32 added = 1; added < 6; added++) {
                GL(CopyNamedBufferSubData)(source, buffer, 0, 0, 4 * count);
                add_to(resource, count, added);
                expect_buffer(buffer, count, added);
            }
            HIP_OK(hipGraphicsUnregisterResource(resource));
        }
    }
}

// Adds 1 + i to word i of a small image.
SLOW static void increment(GLuint image, GLenum target, u32 count) {
    Resource resource;
    hipArray_t array;
    u32 words[64];
    HIP_OK(hipGraphicsGLRegisterImage(&resource, image, target, 0));
    HIP_OK(hipGraphicsMapResources(1, &resource));
    HIP_OK(hipGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    if (failures) stop();
    transfer(array, words, false);
    for (u32 i = 0; i < count; i++) words[i] += 1 + i;
    transfer(array, words, true);
    HIP_OK(hipGraphicsUnmapResources(1, &resource));
    HIP_OK(hipGraphicsUnregisterResource(resource));
}

CASE(renderbuffers_and_old_textures_leave_the_state_alone) {
    new_context(compatibility);
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    u32 pixels[9];
    for (u32& pixel : pixels) pixel = 0xff0000ff;
    GLuint textures[2], renderbuffers[3], framebuffers[2], buffer = new_buffer(4);
    // These have a level 0 alone, so they are incomplete.
    GL(GenTextures)(2, textures);
    GL(BindTexture)(GL_TEXTURE_2D, textures[0]);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_RGBA, 3, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    GL(BindTexture)(GL_TEXTURE_CUBE_MAP, textures[1]);
    for (int face = 0; face < 6; face++) {
        GL(TexImage2D)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 3, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    }
    GL(CreateRenderbuffers)(3, renderbuffers);
    GL(CreateFramebuffers)(2, framebuffers);
    for (int i : {0, 1}) {
        float red[] = {1, 0, 0, 1};
        GL(NamedRenderbufferStorage)(renderbuffers[i], i ? GL_RGBA : GL_RGBA8, 3, 3);
        GL(NamedFramebufferRenderbuffer)(framebuffers[i], GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffers[i]);
        GL(ClearNamedFramebufferfv)(framebuffers[i], GL_COLOR, 0, red);
    }

    GLenum stores[] = {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS};
    GLenum targets[] = {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER};
    auto disturb = [&](int on) {
        for (GLenum name : stores) GL(PixelStorei)(name, on);
        for (GLenum target : targets) GL(BindBuffer)(target, on * buffer);
        GL(PixelStorei)(GL_PACK_ALIGNMENT, 4 << on);
        GL(PixelTransferf)(GL_RED_SCALE, 1 - on);
    };
    disturb(1);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, renderbuffers[2]);
    GL(BindTexture)(GL_TEXTURE_CUBE_MAP, 0);
    increment(textures[0], GL_TEXTURE_2D, 9);
    increment(textures[1], GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 9);
    for (int i : {0, 1}) increment(renderbuffers[i], GL_RENDERBUFFER, 9);
    for (GLenum name : stores) CHECK_EQ(gl_integer(name), 1);
    for (GLenum name : {GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING}) {
        CHECK_EQ(gl_integer(name), buffer);
    }
    CHECK(gl_integer(GL_TEXTURE_BINDING_2D) == textures[0] && gl_integer(GL_TEXTURE_BINDING_CUBE_MAP) == 0);
    CHECK(gl_integer(GL_RENDERBUFFER_BINDING) == renderbuffers[2] && gl_integer(GL_PACK_ALIGNMENT) == 8 && !gl_integer(GL_RED_SCALE));
    disturb(0);

    auto expect = [&](const char* what, bool changed) {
        for (u32 i = 0; i < 9; i++) check_element(pixels[i], 0xff0000ff + changed * (1 + i), what, i);
        memset(pixels, 0, sizeof pixels);
    };
    GL(GetTexImage)(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    expect("texture", true);
    GL(BindTexture)(GL_TEXTURE_CUBE_MAP, textures[1]);
    for (int face = 0; face < 6; face++) {
        GL(GetTexImage)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        expect("face", face == 3);
    }
    for (GLuint framebuffer : framebuffers) {
        GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
        GL(ReadPixels)(0, 0, 3, 3, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        expect("renderbuffer", true);
    }
    CHECK_EQ(GL(GetError)(), GL_NO_ERROR);
}

CASE(a_resource_belongs_to_its_contexts) {
    Resource resource;
    int device;
    u32 count;
    HIP_GIVES(hipErrorInvalidValue, hipGLGetDevices(&count, &device, 1, hipGLDeviceListAll));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterBuffer(&resource, 1, 0));

    EGLContext first = new_context();
    GLuint buffer = new_buffer(100);
    resource = registered(buffer);
    add_to(resource, 100, 1);
    new_context(core, first);
    add_to(resource, 100, 1);
    use(nullptr);
    HIP_GIVES(hipErrorInvalidGraphicsContext, hipGraphicsMapResources(1, &resource));

    // This one has objects of the same names. A Mesa that was built without OpenGL ES gives a desktop context.
    EGLContext other = new_context(embedded);
    GLuint twin = new_buffer(100);
    Resource stranger = registered(twin);
    add_to(stranger, 100, 9);
    HIP_GIVES(hipErrorInvalidGraphicsContext, hipGraphicsMapResources(1, &resource));
    HIP_OK(hipGraphicsUnregisterResource(resource));
    add_to(stranger, 100, 1);
    expect_buffer(twin, 100, 10);

    HIP_OK(hipGraphicsMapResources(1, &stranger));
    HIP_OK(hipDeviceReset());
    HIP_GIVES(hipErrorInvalidHandle, hipGraphicsUnmapResources(1, &stranger));
    use(nullptr);
    EGL(DestroyContext)(display(), other);
    EGL(BindAPI)(EGL_OPENGL_API);
    use(first);
    expect_buffer(buffer, 100, 2);
}

CASE(bad_arguments_and_states) {
    new_context();
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    int device;
    u32 count;
    HIP_GIVES(hipErrorNotSupported, hipGLGetDevices(&count, &device, 1, hipGLDeviceListNextFrame));
    HIP_GIVES(hipErrorInvalidValue, hipGLGetDevices(&count, &device, 1, (hipGLDeviceList)0));
    HIP_GIVES(hipErrorInvalidValue, hipGLGetDevices(&count, &device, 0, hipGLDeviceListAll));
    HIP_GIVES(hipErrorInvalidValue, hipGLGetDevices(nullptr, &device, 1, hipGLDeviceListAll));

    GLuint buffer = new_buffer(8), texture = new_texture(GL_R8, 2, 2), empty;
    GL(CreateBuffers)(1, &empty);
    Resource bytes = registered(buffer), image, stale = registered(buffer);
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterBuffer(nullptr, buffer, 0));
    for (GLuint name : {0u, empty, 999u}) HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterBuffer(&image, name, 0));
    for (u32 flags : {3u, 4u, 8u, ~0u}) HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterBuffer(&image, buffer, flags));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterImage(&image, 999, GL_TEXTURE_2D, 0));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterImage(&image, texture, GL_TEXTURE_2D, 16));
    for (GLenum target : {GL_BUFFER, GL_TEXTURE_3D, GL_RENDERBUFFER}) {
        HIP_GIVES(hipErrorInvalidValue, hipGraphicsGLRegisterImage(&image, texture, target, 0));
    }
    for (GLenum format : {GL_RGB32F, GL_RGB10_A2, GL_DEPTH_COMPONENT16, GL_COMPRESSED_RED_RGTC1}) {
        HIP_GIVES(hipErrorNotSupported, hipGraphicsGLRegisterImage(&image, new_texture(format, 4, 4), GL_TEXTURE_2D, 0));
    }
    HIP_OK(hipGraphicsGLRegisterImage(&image, texture, GL_TEXTURE_2D, 0));
    CHECK_EQ(GL(GetError)(), GL_NO_ERROR);

    void* pointer;
    size_t size;
    hipArray_t array;
    HIP_OK(hipGraphicsUnregisterResource(stale));
    HIP_GIVES(hipErrorInvalidContext, hipGraphicsUnregisterResource(stale));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsUnregisterResource(nullptr));
    HIP_GIVES(hipErrorContextIsDestroyed, hipGraphicsResourceGetMappedPointer(&pointer, &size, stale));
    HIP_GIVES(hipErrorContextIsDestroyed, hipGraphicsSubResourceGetMappedArray(&array, stale, 0, 0));

    Resource both[] = {bytes, image}, twice[] = {bytes, bytes}, one_stale[] = {bytes, stale};
    hipStream_t gone = new_stream();
    HIP_OK(hipStreamDestroy(gone));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsMapResources(0, both));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsMapResources(1, nullptr));
    HIP_GIVES(hipErrorInvalidHandle, hipGraphicsMapResources(2, one_stale));
    HIP_GIVES(hipErrorAlreadyMapped, hipGraphicsMapResources(2, twice));
    HIP_GIVES(hipErrorContextIsDestroyed, hipGraphicsMapResources(2, both, gone));
    GL(MapNamedBuffer)(buffer, GL_READ_ONLY);
    HIP_GIVES(hipErrorUnknown, hipGraphicsMapResources(2, both));
    GL(UnmapNamedBuffer)(buffer);
    HIP_GIVES(hipErrorNotMapped, hipGraphicsUnmapResources(2, both));
    HIP_GIVES(hipErrorNotMapped, hipGraphicsResourceGetMappedPointer(&pointer, &size, bytes));
    HIP_GIVES(hipErrorNotMapped, hipGraphicsSubResourceGetMappedArray(&array, image, 0, 0));

    HIP_OK(hipGraphicsMapResources(2, both));
    HIP_GIVES(hipErrorAlreadyMapped, hipGraphicsMapResources(1, &image));
    HIP_GIVES(hipErrorAlreadyMapped, hipGraphicsUnregisterResource(bytes));
    HIP_GIVES(hipErrorNotMappedAsPointer, hipGraphicsResourceGetMappedPointer(&pointer, &size, image));
    HIP_GIVES(hipErrorNotMappedAsArray, hipGraphicsSubResourceGetMappedArray(&array, bytes, 0, 0));
    HIP_GIVES(hipErrorUnknown, hipGraphicsUnmapResources(1, nullptr));
    HIP_GIVES(hipErrorContextIsDestroyed, hipGraphicsUnmapResources(2, both, gone));
    // An object may go before its resource does.
    GL(DeleteTextures)(1, &texture);
    HIP_OK(hipGraphicsUnmapResources(2, both));
    HIP_GIVES(hipErrorInvalidValue, hipGraphicsMapResources(1, &image));
    HIP_OK(hipGraphicsUnregisterResource(image));
    expect_buffer(buffer, 8, 0);
}
