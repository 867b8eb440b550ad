// Images and samplers.
// links: hsa-runtime64
// module: images.cl
#include "harness.h"

#include "agents.h"

#include <dlfcn.h>

#define FORMAT(type, order) {HSA_EXT_IMAGE_CHANNEL_TYPE_##type, HSA_EXT_IMAGE_CHANNEL_ORDER_##order}

static void* data_for(const hsa_ext_image_descriptor_t* shape) {
    hsa_ext_image_data_info_t info;
    OK(hsa_ext_image_data_get_info(gpu, shape, HSA_ACCESS_PERMISSION_RW, &info));
    return allocate(device_pool, info.size / 4 + 1);
}

static hsa_ext_image_t new_image(const hsa_ext_image_descriptor_t* shape, void* data, hsa_access_permission_t access) {
    return ASK(hsa_ext_image_t, hsa_ext_image_create(gpu, shape, data ? data : data_for(shape), access, out));
}

CASE(capabilities) {
    start();
    hsa_ext_images_1_pfn_t table;
    OK(hsa_system_get_major_extension_table(HSA_EXTENSION_IMAGES, 1, sizeof table, &table));
    hsa_ext_image_descriptor_t shape = {HSA_EXT_IMAGE_GEOMETRY_2D, 4, 4, 0, 0, FORMAT(UNORM_INT8, RGBA)};
    CHECK(ASK(uint32_t, table.hsa_ext_image_get_capability(gpu, shape.geometry, &shape.format, out)) & HSA_EXT_IMAGE_CAPABILITY_READ_WRITE);
    CHECK(!ASK(uint32_t, table.hsa_ext_image_get_capability_with_layout(gpu, shape.geometry, &shape.format, HSA_EXT_IMAGE_DATA_LAYOUT_LINEAR, out)));
    hsa_ext_image_t image = new_image(&shape, NULL, HSA_ACCESS_PERMISSION_RW);
    OK(table.hsa_ext_image_destroy(gpu, image));
    GIVES(INVALID_ARGUMENT, hsa_ext_image_destroy(gpu, image));

    hsa_ext_image_data_info_t info;
    shape.width = (uint32_t)ASK(uint64_t, hsa_amd_image_get_info_max_dim(gpu, (hsa_agent_info_t)HSA_EXT_AGENT_INFO_IMAGE_2D_MAX_ELEMENTS, out));
    OK(hsa_ext_image_data_get_info(gpu, &shape, HSA_ACCESS_PERMISSION_RO, &info));
    shape.width++;
    CHECK_EQ(hsa_ext_image_data_get_info(gpu, &shape, HSA_ACCESS_PERMISSION_RO, &info), HSA_EXT_STATUS_ERROR_IMAGE_SIZE_UNSUPPORTED);
    shape.format.channel_order = HSA_EXT_IMAGE_CHANNEL_ORDER_BGRA;
    CHECK(!ASK(uint32_t, hsa_ext_image_get_capability(gpu, shape.geometry, &shape.format, out)));
    CHECK_EQ(hsa_ext_image_data_get_info(gpu, &shape, HSA_ACCESS_PERMISSION_RO, &info), HSA_EXT_STATUS_ERROR_IMAGE_FORMAT_UNSUPPORTED);
}

CASE(copies) {
    start();
    // Each holds 4 x 3 x 2 texels, but for the layered row.
    hsa_ext_image_descriptor_t shapes[] = {{HSA_EXT_IMAGE_GEOMETRY_3D, 4, 3, 2, 0, FORMAT(SIGNED_INT16, RG)},
                                           {HSA_EXT_IMAGE_GEOMETRY_2DA, 4, 3, 0, 2, FORMAT(SIGNED_INT16, RG)},
                                           {HSA_EXT_IMAGE_GEOMETRY_1DA, 4, 0, 0, 3, FORMAT(SIGNED_INT16, RG)}};
    for (uint32_t kind = 0; kind < 3; kind++) {
        uint32_t depth = kind == 2 ? 1 : 2, texels[2][3][5], result[2][3][4];
        for (uint32_t i = 0; i < 30; i++) ((uint32_t*)texels)[i] = i;
        void* data = data_for(&shapes[kind]);
        hsa_ext_image_t from = new_image(&shapes[kind], NULL, HSA_ACCESS_PERMISSION_RW);
        hsa_ext_image_t to = new_image(&shapes[kind], data, HSA_ACCESS_PERMISSION_RW);
        hsa_ext_image_region_t whole = {{0, 0, 0}, {4, 3, depth}};
        OK(hsa_ext_image_import(gpu, texels, 20, kind == 2 ? 20 : 60, from, &whole));
        OK(hsa_ext_image_clear(gpu, to, (int[]){-2, 70000, 0, 0}, &whole));
        OK(hsa_ext_image_copy(gpu, from, &(hsa_dim3_t){2, 0, 0}, to, &(hsa_dim3_t){1, 1, depth - 1}, &(hsa_dim3_t){2, 2, 1}));
        // The texels outlast the image, in its memory.
        OK(hsa_ext_image_destroy(gpu, to));
        OK(hsa_ext_image_export(gpu, new_image(&shapes[kind], data, HSA_ACCESS_PERMISSION_RO), result, 0, 0, &whole));
        for (uint32_t i = 0; i < 12 * depth; i++) {
            uint32_t x = i % 4, y = i / 4 % 3, z = i / 12;
            CHECK_EQ(result[z][y][x], x - 1 < 2 && y > 0 && z == depth - 1 ? texels[0][y - 1][x + 1] : 0x7ffffffe);
        }
    }
    hsa_ext_image_descriptor_t row = {HSA_EXT_IMAGE_GEOMETRY_1D, 1, 0, 0, 0, FORMAT(HALF_FLOAT, RG)};
    hsa_ext_image_region_t one = {{0, 0, 0}, {1, 1, 1}};
    hsa_ext_image_t image = new_image(&row, NULL, HSA_ACCESS_PERMISSION_RW);
    OK(hsa_ext_image_clear(gpu, image, (float[]){1, -2.5, 0, 0}, &one));
    CHECK_EQ(ASK(uint32_t, hsa_ext_image_export(gpu, image, out, 0, 0, &one)), 0xc1003c00);
    one.offset.x = 1;
    GIVES(INVALID_ARGUMENT, hsa_ext_image_clear(gpu, image, (float[4]){0}, &one));
}

CASE(kernels_read_and_write) {
    start();
    hsa_ext_image_descriptor_t shape = {HSA_EXT_IMAGE_GEOMETRY_2D, 16, 4, 0, 0, FORMAT(UNORM_INT8, RGBA)};
    hsa_ext_image_region_t whole = {{0, 0, 0}, {16, 4, 1}};
    void* data = data_for(&shape);
    hsa_ext_image_t from = new_image(&shape, NULL, HSA_ACCESS_PERMISSION_RO);
    hsa_ext_image_t to = new_image(&shape, data, HSA_ACCESS_PERMISSION_WO), same = new_image(&shape, data, HSA_ACCESS_PERMISSION_RO);
    uint8_t bytes[256];
    for (int i = 0; i < 256; i++) bytes[i] = i;
    OK(hsa_ext_image_import(gpu, bytes, 0, 0, from, &whole));
    OK(hsa_ext_image_clear(gpu, from, (float[]){0, 0.004, 0.008, 0.012}, &(hsa_ext_image_region_t){{0}, {1, 1, 1}}));
    RUN(new_queue(), DISPATCH(load_into(new_executable()), "invert", 64, to.handle, from.handle, 0));
    OK(hsa_ext_image_export(gpu, same, bytes, 0, 0, &whole));
    for (int i = 0; i < 256; i++) CHECK_EQ(bytes[i], 255 - i);
}

CASE(samplers) {
    start();
    hsa_executable_t code = load_into(new_executable());
    hsa_queue_t* queue = new_queue();
    hsa_ext_image_descriptor_t shape = {HSA_EXT_IMAGE_GEOMETRY_2D, 4, 1, 0, 0, FORMAT(FLOAT, R)};
    hsa_ext_image_t image = new_image(&shape, NULL, HSA_ACCESS_PERMISSION_RO);
    OK(hsa_ext_image_import(gpu, (float[]){8, 16, 32, 64}, 0, 0, image, &(hsa_ext_image_region_t){{0}, {4, 1, 1}}));
#define SAMPLER(coordinates, filter, edge) \
    {HSA_EXT_SAMPLER_COORDINATE_MODE_##coordinates, HSA_EXT_SAMPLER_FILTER_MODE_##filter, HSA_EXT_SAMPLER_ADDRESSING_MODE_##edge}
    struct { hsa_ext_sampler_descriptor_t sampler; float at[2], wanted[2]; } tests[] = {
        {SAMPLER(UNNORMALIZED, NEAREST, CLAMP_TO_EDGE), {1.75, 9}, {16, 64}},
        {SAMPLER(UNNORMALIZED, LINEAR, CLAMP_TO_BORDER), {2, 9}, {24, 0}},
        {SAMPLER(NORMALIZED, NEAREST, REPEAT), {1.125, -0.125}, {8, 64}},
        {SAMPLER(NORMALIZED, NEAREST, MIRRORED_REPEAT), {1.125, -0.125}, {64, 8}},
    };
    hsa_status_t (*create_v2)(hsa_agent_t, const uint32_t*, hsa_ext_sampler_t*) = dlsym(NULL, "hsa_ext_sampler_create_v2");
    float* values = (float*)allocate(host_pool, 2);
    hsa_ext_sampler_t sampler;
    for (int i = 0; i < 4; i++) {
        hsa_ext_sampler_descriptor_t* it = &tests[i].sampler;
        if (i) OK(hsa_ext_sampler_destroy(gpu, sampler));
        OK(i == 2 ? create_v2(gpu, (uint32_t[5]){it->coordinate_mode, it->filter_mode, it->address_mode}, &sampler)
                  : hsa_ext_sampler_create(gpu, it, &sampler));
        memcpy(values, tests[i].at, 8);
        RUN(queue, DISPATCH(code, "sample", 2, values, image.handle, sampler.handle));
        if (memcmp(values, tests[i].wanted, 8)) fail("sampler %d: got %g and %g", i, values[0], values[1]);
    }
    // A kernel's own sampler must not be taken for its argument.
    CHECK(run(queue, DISPATCH(code, "sample_both", 1, values, image.handle, sampler.handle)) < 0);
}
