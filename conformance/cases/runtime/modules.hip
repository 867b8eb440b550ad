// Code objects that the program loads itself.
// module: modules.module.hip
// variants: -O3 | -O3 --offload-compress -DCOMPRESSED
#include "../hip7.h"

static const char* path() {
    static char text[4100];
    ssize_t length = readlink("/proc/self/exe", text, 4096);
    CHECK(length > 0);
    strcpy(text + length, ".co");
    return text;
}

struct Image {
    size_t size = 0;
    u8* bytes = zeroed<u8>(1 << 20);

    Image() {
        FILE* file = fopen(path(), "rb");
        if (!file) fail("cannot open %s", path()), stop();
        size = fread(bytes, 1, 1 << 20, file);
        fclose(file);
    }
};

static hipModule_t load() {
    hipModule_t module;
    HIP_OK(hipModuleLoad(&module, path()));
    return module;
}

static hipFunction_t function(hipModule_t module, const char* name) {
    hipFunction_t function;
    HIP_OK(hipModuleGetFunction(&function, module, name));
    return function;
}

static void check_combine(hipModule_t module, int offset, bool packed = false) {
    Buffer<int> out(3 * 50);
    struct {
        char scale;
        int* out;
        short shift;
        double factor;
    } values = {-3, out.dev, 1000, 2.5};
    size_t size = sizeof values;
    void* pointers[] = {&values.scale, &values.out, &values.shift, &values.factor};
    void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &values, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    HIP_OK(hipModuleLaunchKernel(function(module, "combine"), 3, 1, 1, 50, 1, 1, 0, nullptr, packed ? nullptr : pointers,
                                 packed ? extra : nullptr));
    values = {};
    out.expect("out", [&](int i) { return -3 * (i % 50) + 1000 + int(2.5 * (i / 50)) + offset; });
}

CASE(launch_with_params_and_with_extra) {
    hipModule_t module = load();
    check_combine(module, 200);
    check_combine(module, 200, true);
    HIP_OK(hipModuleUnload(module));
}

CASE(load_from_memory) {
    Image image;
    hipModule_t module;
    HIP_OK(hipModuleLoadData(&module, image.bytes));
    hipFunction_t reverse = function(module, "reverse");
    // The image is the program's to reuse.
    memset(image.bytes, 0, image.size);
    Buffer<u32> data(77, mix);
    void* pointers[] = {&data.dev};
    HIP_OK(hipModuleLaunchKernel(reverse, 1, 1, 1, 77, 1, 1, 77 * 4, new_stream(), pointers, nullptr));
    data.expect("data", [](u32 i) { return mix(76 - i); });
    HIP_OK(hipModuleUnload(module));
}

#ifndef COMPRESSED
CASE(load_a_bare_elf_file) {
    Image image;
    hipModule_t module;
    // The bundle may hold code for several targets.
    for (size_t at = 0; at < image.size; at++) {
        if (memcmp(image.bytes + at, "\177ELF", 4) || hipModuleLoadData(&module, image.bytes + at) != hipSuccess) continue;
        check_combine(module, 200);
        HIP_OK(hipModuleUnload(module));
        return;
    }
    fail("no ELF file in the bundle loads");
}
#endif

CASE(each_load_has_its_own_variables) {
    hipModule_t first = load(), second = load();
    hipDeviceptr_t address;
    size_t size = 0;
    int value = 7;
    HIP_OK(hipModuleGetGlobal(&address, &size, first, "offsets"));
    CHECK_EQ(size, 12);
    HIP_OK(hipMemcpyHtoD((int*)address + 1, &value, 4));
    HIP_OK(hipModuleLaunchKernel(function(second, "advance"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    check_combine(first, 7);
    check_combine(second, 201);
    HIP_OK(hipModuleUnload(first));
    check_combine(second, 201);
    HIP_OK(hipModuleUnload(second));
    check_combine(load(), 200);
}

CASE(module_errors) {
    hipModule_t module = load(), other;
    hipFunction_t missing;
    hipDeviceptr_t address;
    size_t size;
    int limit = 0;
    HIP_GIVES(hipErrorFileNotFound, hipModuleLoad(&other, "no such file.co"));
    char text[256] = "This text is not a code object.";
    HIP_GIVES(hipErrorInvalidImage, hipModuleLoadData(&other, text));
    HIP_GIVES(hipErrorNotFound, hipModuleGetFunction(&missing, module, "combin"));
    HIP_GIVES(hipErrorNotFound, hipModuleGetGlobal(&address, &size, module, "offset"));
    HIP_GIVES(hipErrorInvalidValue,
              hipModuleLaunchKernel(function(module, "combine"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    HIP_OK(hipFuncGetAttribute(&limit, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function(module, "advance")));
    CHECK_EQ(limit, 64);
    HIP_OK(hipModuleUnload(module));
    HIP_GIVES(hipErrorNotFound, hipModuleUnload(module));
}

CASE(a_kernel_built_for_whole_blocks_refuses_partial_ones) {
    hipFunction_t advance = function(load(), "advance");
    auto launch = (hipError_t(*)(hipFunction_t, u32, u32, u32, u32, u32, u32, size_t, void*, void*, void*, void*, void*, u32))
        look_up("hipExtModuleLaunchKernel");
    HIP_GIVES(hipErrorInvalidValue, launch(advance, 65, 1, 1, 64, 1, 1, 0, nullptr, nullptr, nullptr, nullptr, nullptr, 0));
}

CASE(a_fat_binary_and_its_count_of_functions) {
    hipModule_t module;
    unsigned count = 0;
    HIP_OK(later(hipModuleLoadFatBinary)(&module, Image().bytes));
    HIP_OK(later(hipModuleGetFunctionCount)(&count, module));
    CHECK_EQ(count, 3);
    check_combine(module, 200);
    HIP_OK(hipModuleUnload(module));
    HIP_GIVES(hipErrorInvalidHandle, later(hipModuleGetFunctionCount)(&count, module));
}

CASE(libraries) {
    void *library, *kernel;
    auto from_file = later(hipLibraryLoadFromFile);
    HIP_GIVES(hipErrorInvalidValue, from_file(&library, "missing.co", nullptr, nullptr, 0, nullptr, nullptr, 0));
    for (bool file : {false, true}) {
        HIP_OK(file ? from_file(&library, path(), nullptr, nullptr, 0, nullptr, nullptr, 0)
                    : later(hipLibraryLoadData)(&library, Image().bytes, nullptr, nullptr, 0, nullptr, nullptr, 0));
        unsigned count = 0;
        HIP_OK(later(hipLibraryGetKernelCount)(&count, library));
        CHECK_EQ(count, 3);
        HIP_GIVES(hipErrorNotFound, later(hipLibraryGetKernel)(&kernel, library, "missing"));
        HIP_OK(later(hipLibraryGetKernel)(&kernel, library, "reverse"));
        Buffer<int> data(40, [](int i) { return i; });
        void* arguments[] = {&data.dev};
        HIP_OK(hipLaunchKernel(kernel, 1, 40, arguments, data.bytes(), nullptr));
        HIP_OK(later(hipLibraryUnload)(library));
        data.expect("data", [](int i) { return 39 - i; });
        HIP_GIVES(hipErrorInvalidHandle, later(hipLibraryUnload)(library));
        HIP_GIVES(hipErrorInvalidDeviceFunction, hipLaunchKernel(kernel, 1, 40, arguments, data.bytes(), nullptr));
    }
}
