#include "texture.h"

// An array of 4-byte texels, or pitched memory, beside a model of its bytes on the host.
struct Box {
    static constexpr size_t row = 48, rows = 6;
    size_t slices;
    hipArray_t array = nullptr;
    u8 *memory = nullptr, *model;
    enum Home { Volume, Layers, Plane, Device, Pinned, Pageable } home;

    SLOW Box(Home home, u32 seed) : slices(home == Plane ? 1 : 4), model(zeroed<u8>(bytes())), home(home) {
        for (size_t i = 0; i < bytes(); i++) model[i] = mix(seed << 16 | i);
        if (home <= Plane) {
            hipExtent extent = {row / 4, rows, home == Plane ? 0 : slices};
            array = array_of<u32>(extent, home == Layers ? hipArrayLayered : 0, [&](size_t i) { return ((u32*)model)[i]; });
            return;
        }
        if (home == Device) HIP_OK(hipMalloc(&memory, bytes()));
        if (home == Pinned) HIP_OK(hipHostMalloc(&memory, bytes()));
        if (home == Pageable) memory = zeroed<u8>(bytes());
        HIP_OK(hipMemcpy(memory, model, bytes(), hipMemcpyDefault));
    }

    size_t bytes() const { return row * rows * slices; }
    hipPitchedPtr pitched() const { return memory ? hipPitchedPtr{memory, row, row, rows} : hipPitchedPtr{}; }
    hipMemoryType type() const { return array ? hipMemoryTypeArray : home == Device ? hipMemoryTypeDevice : hipMemoryTypeHost; }
    u8* at(hipPos pos, size_t y, size_t z) const { return model + ((pos.z + z) * rows + pos.y + y) * row + pos.x; }

    // Makes a copy in the model, in bytes, and compares.
    SLOW void expect(hipPos to, const Box& source, hipPos from, hipExtent size, const char* what) {
        u8* before = (u8*)memcpy(zeroed<u8>(source.bytes()), source.model, source.bytes());
        for (size_t z = 0; z < size.depth; z++)
            for (size_t y = 0; y < size.height; y++)
                memcpy(at(to, y, z), before + (source.at(from, y, z) - source.model), size.width);
        compare(what);
    }

    SLOW void compare(const char* what) {
        finish();
        u8* got = zeroed<u8>(bytes());
        if (array) transfer(array, got, false);
        else HIP_OK(hipMemcpy(got, memory, bytes(), hipMemcpyDefault));
        for (size_t i = 0; i < bytes(); i++) check_element(got[i], model[i], what, i);
    }
};

constexpr Box::Home deep_homes[] = {Box::Volume, Box::Layers, Box::Device, Box::Pinned, Box::Pageable};

IMAGE_CASE(boxes_between_all_homes) {
    hipStream_t stream;
    HIP_OK(hipStreamCreate(&stream));
    u32 seed = 0;
    for (Box::Home target : deep_homes) {
        for (Box::Home origin : deep_homes) {
            Box to(target, ++seed), from(origin, ++seed);
            // Memory may start at any byte, and arrays count in texels.
            hipMemcpy3DParms copy = {from.array, {3, 1, 1}, from.pitched(), to.array, {2, 2, 0}, to.pitched(), {5, 3, 2},
                                     hipMemcpyDefault};
            HIP_OK(seed & 2 ? hipMemcpy3D(&copy) : hipMemcpy3DAsync(&copy, stream));
            to.expect({to.array ? 8u : 2u, 2, 0}, from, {from.array ? 12u : 3u, 1, 1},
                      {to.array || from.array ? 20u : 5u, 3, 2}, "hipMemcpy3D");

            HIP_MEMCPY3D driver = {4, 0, 0, 0, from.type(), from.memory, from.memory, from.array, Box::row, Box::rows,
                                   8, 1, 1, 0, to.type(),   to.memory,   to.memory,   to.array,   Box::row, Box::rows,
                                   40, 5, 3};
            HIP_OK(seed & 2 ? hipDrvMemcpy3DAsync(&driver, stream) : hipDrvMemcpy3D(&driver));
            to.expect({8, 1, 1}, from, {4, 0, 0}, {40, 5, 3}, "hipDrvMemcpy3D");
        }
    }
}

IMAGE_CASE(boxes_of_one_array_may_overlap) {
    Box box(Box::Volume, 1);
    hipMemcpy3DParms copy = {box.array, {0, 0, 0}, {}, box.array, {1, 1, 1}, {}, {8, 4, 3}, hipMemcpyDeviceToDevice};
    HIP_OK(hipMemcpy3D(&copy));
    box.expect({4, 1, 1}, box, {0, 0, 0}, {32, 4, 3}, "moved");
}

IMAGE_CASE(rectangles) {
    Box array(Box::Plane, 1), other(Box::Plane, 2), host(Box::Pageable, 3), device(Box::Device, 4);
    HIP_OK(hipMemcpy2DToArray(array.array, 8, 1, host.memory, Box::row, 16, 3, hipMemcpyHostToDevice));
    array.expect({8, 1}, host, {}, {16, 3, 1}, "hipMemcpy2DToArray");
    HIP_OK(hipMemcpy2DToArrayAsync(array.array, 4, 2, device.memory + 1, Box::row, 20, 4, hipMemcpyDeviceToDevice));
    array.expect({4, 2}, device, {1}, {20, 4, 1}, "hipMemcpy2DToArrayAsync");
    HIP_OK(hipMemcpy2DFromArray(host.memory, Box::row, other.array, 12, 2, 36, 4, hipMemcpyDeviceToHost));
    host.expect({}, other, {12, 2}, {36, 4, 1}, "hipMemcpy2DFromArray");
    HIP_OK(hipMemcpy2DFromArrayAsync(device.memory, Box::row, other.array, 0, 0, 8, 6, hipMemcpyDeviceToDevice));
    device.expect({}, other, {}, {8, 6, 1}, "hipMemcpy2DFromArrayAsync");
    hip_Memcpy2D copy = {4, 1, hipMemoryTypeArray, nullptr, nullptr, other.array, 0,
                         8, 3, hipMemoryTypeArray, nullptr, nullptr, array.array, 0, 24, 2};
    HIP_OK(hipMemcpyParam2D(&copy));
    array.expect({8, 3}, other, {4, 1}, {24, 2, 1}, "hipMemcpyParam2D");
    HIP_OK(hipMemcpy2DArrayToArray(other.array, 0, 0, array.array, 20, 1, 28, 5, hipMemcpyDeviceToDevice));
    other.expect({}, array, {20, 1}, {28, 5, 1}, "hipMemcpy2DArrayToArray");
}

IMAGE_CASE(ranges_run_on_into_the_next_rows) {
    Box array(Box::Plane, 1), other(Box::Plane, 2), host(Box::Pageable, 3), device(Box::Device, 4);
    HIP_OK(hipMemcpyToArray(array.array, 40, 1, host.memory, 132, hipMemcpyHostToDevice));
    array.expect({40, 1}, host, {}, {132, 1, 1}, "hipMemcpyToArray");
    HIP_OK(hipMemcpyFromArray(host.memory, other.array, 4, 2, 100, hipMemcpyDeviceToHost));
    host.expect({}, other, {4, 2}, {100, 1, 1}, "hipMemcpyFromArray");
    HIP_OK(hipMemcpyHtoA(array.array, 4, host.memory, 20));
    array.expect({4}, host, {}, {20, 1, 1}, "hipMemcpyHtoA");
    HIP_OK(hipMemcpyHtoAAsync(other.array, 8, host.memory + 5, 24, nullptr));
    other.expect({8}, host, {5}, {24, 1, 1}, "hipMemcpyHtoAAsync");
    HIP_OK(hipMemcpyAtoH(host.memory, array.array, 16, 32));
    host.expect({}, array, {16}, {32, 1, 1}, "hipMemcpyAtoH");
    HIP_OK(hipMemcpyAtoHAsync(host.memory, other.array, 0, 48, nullptr));
    host.expect({}, other, {}, {48, 1, 1}, "hipMemcpyAtoHAsync");
    HIP_OK(hipMemcpyDtoA(array.array, 0, device.memory, 60));
    array.expect({}, device, {}, {60, 1, 1}, "hipMemcpyDtoA");
    HIP_OK(hipMemcpyAtoD(device.memory, other.array, 12, 16));
    device.expect({}, other, {12}, {16, 1, 1}, "hipMemcpyAtoD");
    HIP_OK(hipMemcpyAtoA(other.array, 4, array.array, 20, 120));
    other.expect({4}, array, {20}, {120, 1, 1}, "hipMemcpyAtoA");
}

IMAGE_CASE(driver_ranges_of_the_host_end_in_the_first_row) {
    Box array(Box::Plane, 1), host(Box::Pinned, 2);
    HIP_GIVES(hipErrorInvalidValue, hipMemcpyHtoA(array.array, 4, host.memory, Box::row));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpyHtoAAsync(array.array, 0, host.memory, 2 * Box::row, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpyAtoH(host.memory, array.array, Box::row, 4));
    HIP_GIVES(hipErrorInvalidValue, hipMemcpyAtoHAsync(host.memory, array.array, 0, Box::row + 4, nullptr));
    array.compare("array");
    host.compare("host");
}

IMAGE_CASE(fills_of_boxes) {
    Box box(Box::Device, 1);
    for (hipExtent size : {hipExtent{48, 6, 2}, hipExtent{13, 4, 3}}) {
        HIP_OK(size.depth == 2 ? hipMemset3D(box.pitched(), size.width, size) : hipMemset3DAsync(box.pitched(), size.width, size));
        for (size_t z = 0; z < size.depth; z++)
            for (size_t y = 0; y < size.height; y++) memset(box.at({}, y, z), size.width, size.width);
        box.compare("filled");
    }
    for (hipExtent size : {hipExtent{49, 1, 1}, hipExtent{8, 7, 2}, hipExtent{8, 2, 5}})
        HIP_GIVES(hipErrorInvalidValue, hipMemset3D(box.pitched(), 0, size));
    box.compare("refused");
}

IMAGE_CASE(bad_copies_change_nothing) {
    Box array(Box::Volume, 1), device(Box::Device, 2);
    const hipMemcpy3DParms good = {nullptr, {}, device.pitched(), array.array, {}, {}, {12, 6, 4}, hipMemcpyDefault};
    for (int fault = 0; fault < 7; fault++) {
        hipMemcpy3DParms copy = good;
        size_t* places[] = {&copy.dstPos.x, &copy.dstPos.y, &copy.dstPos.z, &copy.srcPos.x, &copy.srcPos.y, &copy.srcPos.z};
        if (fault < 6) *places[fault] = 1;
        else copy.dstPtr = device.pitched();
        HIP_GIVES(hipErrorInvalidValue, hipMemcpy3D(&copy));
    }
    HIP_GIVES(hipErrorInvalidValue, hipMemcpy3D(nullptr));
    HIP_GIVES(hipErrorInvalidPitchValue, hipMemcpy2DToArray(array.array, 0, 0, device.memory, 4, 8, 2, hipMemcpyDefault));
    HIP_GIVES(hipErrorInvalidMemcpyDirection, hipMemcpy2DToArray(array.array, 0, 0, device.memory, 8, 8, 2, hipMemcpyKind(7)));
    HIP_GIVES(hipErrorInvalidHandle, hipMemcpy2DToArray(nullptr, 0, 0, device.memory, 8, 8, 2, hipMemcpyDefault));
    array.compare("array");
}

IMAGE_CASE(arrays_describe_themselves) {
    hipArray_t array;
    HIP_ARRAY3D_DESCRIPTOR asked = {9, 4, 3, HIP_AD_FORMAT_SIGNED_INT16, 2, hipArrayLayered}, told;
    HIP_OK(hipArray3DCreate(&array, &asked));
    HIP_OK(hipArray3DGetDescriptor(&told, array));
    CHECK(told.Width == 9 && told.Height == 4 && told.Depth == 3 && told.Flags == hipArrayLayered);
    hipChannelFormatDesc desc;
    HIP_OK(hipGetChannelDesc(&desc, array));
    CHECK(desc.x == 16 && desc.y == 16 && desc.z == 0 && desc.w == 0 && desc.f == hipChannelFormatKindSigned);
    hipMemoryType type;
    HIP_OK(hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, array));
    CHECK_EQ(type, hipMemoryTypeArray);
    HIP_OK(hipArrayDestroy(array));
    HIP_GIVES(hipErrorInvalidValue, hipPointerGetAttribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, array));
    HIP_GIVES(hipErrorContextIsDestroyed, hipArrayDestroy(array));

    HIP_ARRAY_DESCRIPTOR flat = {5, 0, HIP_AD_FORMAT_HALF, 4}, flat_told;
    HIP_OK(hipArrayCreate(&array, &flat));
    HIP_OK(hipArrayGetDescriptor(&flat_told, array));
    CHECK(!memcmp(&flat, &flat_told, sizeof flat));

    // Layers do not shrink with the level, and levels past 1 x 1 are dropped.
    hipMipmappedArray_t mipmap;
    HIP_OK(hipMipmappedArrayCreate(&mipmap, &asked, 9));
    CHECK(mipmap->width == 9 && mipmap->max_mipmap_level == 3 && mipmap->num_channels == 2);
    HIP_OK(hipMipmappedArrayGetLevel(&array, mipmap, 3));
    HIP_OK(hipArray3DGetDescriptor(&told, array));
    CHECK(told.Width == 1 && told.Height == 1 && told.Depth == 3);
    HIP_GIVES(hipErrorInvalidValue, hipMipmappedArrayGetLevel(&array, mipmap, 4));
    HIP_OK(hipMipmappedArrayDestroy(mipmap));
}

IMAGE_CASE(limits_are_honoured) {
    CHECK_EQ(attribute(hipDeviceAttributeImageSupport), 1);
    hipDeviceProp_t p;
    HIP_OK(hipGetDeviceProperties(&p, 0));
    hipChannelFormatDesc desc = hipCreateChannelDesc<u8>();
    hipArray_t array;
    for (size_t over = 0; over < 2; over++) {
        hipError_t wanted = over ? hipErrorInvalidValue : hipSuccess;
        HIP_GIVES(wanted, hipMallocArray(&array, &desc, p.maxTexture1D + over));
        HIP_GIVES(wanted, hipMallocArray(&array, &desc, 1, p.maxTexture2D[1] + over));
        HIP_GIVES(wanted, hipMalloc3DArray(&array, &desc, {1, 1, p.maxTexture3D[2] + over}, 0));
        HIP_GIVES(wanted, hipMalloc3DArray(&array, &desc, {1, 1, p.maxTexture2DLayered[2] + over}, hipArrayLayered));
    }
    HIP_GIVES(hipErrorInvalidValue, hipMallocArray(&array, &desc, 0));
    HIP_GIVES(hipErrorInvalidValue, hipMallocArray(&array, &desc, 4, 0, hipArrayTextureGather));
    for (hipChannelFormatDesc bad : {hipChannelFormatDesc{8, 8, 8, 0}, {8, 16, 0, 0}, {8, 0, 8, 0}, {12, 0, 0, 0},
                                     {8, 0, 0, 0, hipChannelFormatKindFloat}})
        HIP_GIVES(hipErrorInvalidValue, hipMallocArray(&array, &bad, 4));
}

IMAGE_CASE(objects_describe_themselves) {
    Buffer<float2> rows(64);
    HIP_RESOURCE_DESC from = {}, from_told;
    from.resType = HIP_RESOURCE_TYPE_PITCH2D;
    from.res.pitch2D = {rows.dev, HIP_AD_FORMAT_FLOAT, 2, 9, 2, 256};
    HIP_TEXTURE_DESC desc = {}, desc_told;
    desc.addressMode[1] = HIP_TR_ADDRESS_MODE_MIRROR;
    desc.flags = HIP_TRSF_NORMALIZED_COORDINATES | HIP_TRSF_READ_AS_INTEGER;
    hipTextureObject_t texture;
    HIP_OK(hipTexObjectCreate(&texture, &from, &desc, nullptr));
    HIP_OK(hipTexObjectGetResourceDesc(&from_told, texture));
    CHECK(from_told.resType == from.resType && !memcmp(&from.res, &from_told.res, sizeof from.res.pitch2D));
    HIP_OK(hipTexObjectGetTextureDesc(&desc_told, texture));
    CHECK(!memcmp(&desc, &desc_told, sizeof desc));
    hipTextureDesc plain;
    HIP_OK(hipGetTextureObjectTextureDesc(&plain, texture));
    CHECK(plain.normalizedCoords && plain.readMode == hipReadModeElementType && plain.addressMode[1] == hipAddressModeMirror);
    HIP_OK(hipTexObjectDestroy(texture));
    HIP_GIVES(hipErrorInvalidValue, hipTexObjectDestroy(texture));

    hipArray_t array = array_of<float>({4, 4, 0}, 0, texel);
    hipResourceViewDesc view = {hipResViewFormatUnsignedShort2, 4, 4}, view_told;
    texture = texture_of(resource(array), {}, &view);
    hipResourceDesc told;
    HIP_OK(hipGetTextureObjectResourceDesc(&told, texture));
    CHECK(told.resType == hipResourceTypeArray && told.res.array.array == array);
    HIP_RESOURCE_VIEW_DESC driver_view;
    HIP_OK(hipGetTextureObjectResourceViewDesc(&view_told, texture));
    HIP_OK(hipTexObjectGetResourceViewDesc(&driver_view, texture));
    CHECK(view_told.format == view.format && driver_view.format == HIP_RES_VIEW_FORMAT_UINT_2X16 && driver_view.width == 4);

    view.format = hipResViewFormatFloat2;
    HIP_GIVES(hipErrorInvalidValue, hipCreateTextureObject(&texture, &told, &plain, &view));
    for (hipResourceDesc bad : {linear_resource(rows.dev + 1, 4), linear_resource(rows.dev, 100), linear_resource(rows.host, 4),
                                pitched_resource(rows.dev, 33, 1, 256), pitched_resource(rows.dev, 4, 2, 100), resource(nullptr)})
        HIP_GIVES(hipErrorInvalidValue, hipCreateTextureObject(&texture, &bad, &plain, nullptr));
}

CASE(a_device_without_images_says_so) {
    hipDeviceProp_t properties = device_properties();
    bool has_images = attribute(hipDeviceAttributeImageSupport);
    if (!strncmp(properties.gcnArchName, "gfx94", 5)) CHECK(!has_images);
    CHECK_EQ(properties.maxTexture2D[0] > 0, has_images);
    hipArray_t array;
    hipChannelFormatDesc desc = hipCreateChannelDesc<float>();
    HIP_GIVES(has_images ? hipSuccess : hipErrorNotSupported, hipMallocArray(&array, &desc, 4, 4));
}
