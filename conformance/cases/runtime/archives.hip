// Device code that newer ROCm builds keep in .kpack archives. The program packs its module, and registers it as they do.
// module: modules.module.hip
#include "../services/capture.h"

#include <sys/stat.h>

struct Bytes {
    u8* data = zeroed<u8>(1 << 20);
    size_t size = 0;

    SLOW Bytes& raw(const void* bytes, size_t count) { return memcpy(data + size, bytes, count), size += count, *this; }
    template <class T> Bytes& put(T value) { return raw(&value, sizeof value); }
    // MessagePack.
    SLOW Bytes& map(u8 count) { return put<u8>(0x80 | count); }
    SLOW Bytes& array(u8 count) { return put<u8>(0x90 | count); }
    SLOW Bytes& number(u32 value) { return put<u8>(0xce).put(__builtin_bswap32(value)); }
    SLOW Bytes& text(const char* text) { return put<u8>(0xda).put(__builtin_bswap16(strlen(text))).raw(text, strlen(text)); }

    SLOW void save(const char* path) {
        FILE* file = fopen(path, "wb");
        CHECK(file && fwrite(data, 1, size, file) == size && !fclose(file));
    }
};

// The device's entry of the module's bundle, which comes last.
SLOW static Bytes code_object() {
    char path[4096] = {};
    CHECK(readlink("/proc/self/exe", path, sizeof path - 4) > 0);
    Bytes bundle, code;
    bundle.size = fread(bundle.data, 1, 1 << 20, fopen(strcat(path, ".co"), "rb"));
    u8* start = (u8*)memmem(bundle.data, bundle.size, "\177ELF", 4);
    return code.raw(start, bundle.data + bundle.size - start);
}

// Unit 1 has the code. Unit 0 has other bytes, which come first.
SLOW static Bytes archive(const char* target, bool compressed) {
    Bytes code = code_object(), out;
    out.raw("KPAK", 4).put<u32>(1).put<u64>(0);
    if (compressed) out.put<u32>(2).put<u32>(4);
    out.raw("junk", 4);
    // A zstd frame of one raw block.
    u32 block = code.size << 3 | 1;
    if (compressed) out.put<u32>(code.size + 12).put<u32>(0xfd2fb528).put<u8>(0xa0).put<u32>(code.size).raw(&block, 3);
    out.raw(code.data, code.size);
    memcpy(out.data + 8, &out.size, 8);
    out.map(3).text("toc").map(2);
    for (u32 unit : {0, 1}) {
        out.text(unit ? "lib/libtest.so#1" : "lib/libtest.so#0").map(1).text(target).map(3).text("type").text("hsaco");
        out.text("ordinal").number(unit).text("original_size").number(unit ? code.size : 4);
    }
    out.text("compression_scheme").text(compressed ? "zstd-per-kernel" : "none");
    if (compressed) return out.text("zstd_offset").number(16);
    out.text("blobs").array(2).map(2).text("offset").number(16).text("size").number(4);
    return out.map(2).text("offset").number(20).text("size").number(code.size);
}

extern "C" void** __hipRegisterFatBinary(const void*);
extern "C" void __hipRegisterFunction(void**, const void*, const char*, const char*, int, void*, void*, void*, void*, void*);

// Registers the kernel `reverse` with archives in a folder of the working one, which is named relative to the program's.
SLOW static const void* register_packed(const char* folder) {
    static struct {
        u32 magic, version;
        const void* note;
        u64 unit;
        u8 bytes[8192];
    } wrappers[16], *next = wrappers;
    char pattern[4096] = {};
    for (int i = 0; i < 40; i++) strcat(pattern, "../");
    CHECK(getcwd(pattern + strlen(pattern), 3000));
    sprintf(pattern + strlen(pattern), "/%s/test_@GFXARCH@.kpack", folder);
    Bytes note;
    note.map(2).text("kpack_search_paths").array(1).text(pattern).text("kernel_name").text("lib/libtest.so");
    *next = {0x4b504948, 1, next->bytes, 1};
    memcpy(next->bytes, note.data, note.size);
    __hipRegisterFunction(__hipRegisterFatBinary(next), next, "reverse", "reverse", -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    mkdir(folder, 0700);
    return next++;
}

SLOW static void expect_launch(const void* kernel, hipError_t wanted, const char* message = "") {
    Buffer<int> data(40, [](int i) { return i; });
    void* arguments[] = {&data.dev};
    Capture capture(stderr);
    hipError_t status = hipLaunchKernel(kernel, 1, 40, arguments, data.bytes(), nullptr);
    const char* said = capture.end();
    HIP_GIVES(wanted, status);
    if (!strstr(said, message)) fail("the message lacks %s: %s", message, said);
    data.expect("data", [&](int i) { return wanted == hipSuccess ? 39 - i : i; });
}

CASE(the_archive_of_a_target_that_runs_is_found) {
    const void *plain = register_packed("plain"), *compressed = register_packed("zstd");
    archive("gfx1030", false).save("plain/test_gfx1030.kpack");
    archive("gfx1030", true).save("zstd/test_gfx103X.kpack");
    Bytes().raw("damaged", 7).save("plain/test_gfx1010.kpack");
    archive("gfx1011", false).save("zstd/other_gfx1011.kpack");
    expect_launch(plain, hipSuccess);
    expect_launch(compressed, hipSuccess);
}

CASE(the_environment_names_archives) {
    archive("gfx1030", true).save("elsewhere.kpack");
    setenv("ROCM_KPACK_PATH_PREFIX", "missing.kpack:elsewhere.kpack", 1);
    expect_launch(register_packed("empty"), hipSuccess);
    setenv("ROCM_KPACK_PATH", "missing.kpack", 1);
    expect_launch(register_packed("empty"), hipErrorNoBinaryForGpu, "missing.kpack");
    unsetenv("ROCM_KPACK_PATH"), unsetenv("ROCM_KPACK_PATH_PREFIX");
}

CASE(a_missing_or_damaged_archive_is_named) {
    expect_launch(register_packed("empty"), hipErrorNoBinaryForGpu, "empty/test_@GFXARCH@.kpack");
    const void* kernel = register_packed("other");
    archive("gfx600", false).save("other/test_gfx600.kpack");
    expect_launch(kernel, hipErrorNoBinaryForGpu, "gfx600");

    // It is cut short, of a later version, with its table out of reach, and with a broken frame.
    for (size_t at : {0, 4, 15, 32}) {
        char folder[16], path[64];
        sprintf(folder, "damaged%zu", at), sprintf(path, "%s/test_gfx1030.kpack", folder);
        kernel = register_packed(folder);
        Bytes damaged = archive("gfx1030", true);
        if (at) damaged.data[at] ^= 0x80;
        else damaged.size -= 9;
        damaged.save(path);
        expect_launch(kernel, hipErrorInvalidImage, path);
    }
}
