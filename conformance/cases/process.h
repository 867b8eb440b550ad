// What cases learn of their own process, and load into it.
#pragma once

#include "check.h"

#include <dirent.h>

// Leaves out the files of Mesa's cache, which a thread of the driver writes at any time.
SLOW inline int open_files() {
    int count = 0;
    DIR* folder = opendir("/proc/self/fd");
    while (dirent* entry = readdir(folder)) {
        char path[4096] = {};
        count += readlinkat(dirfd(folder), entry->d_name, path, sizeof path - 1) > 0 && !strstr(path, "/mesa_shader_cache");
    }
    closedir(folder);
    return count;
}

// The path of the program's module (".co") or library (".so").
SLOW inline const char* beside_program(const char* suffix) {
    char own[4096] = {};
    static thread_local char path[sizeof own + 8];
    CHECK(readlink("/proc/self/exe", own, sizeof own - 1) > 0);
    snprintf(path, sizeof path, "%s%s", own, suffix);
    return path;
}

// Whether lavapipe is the only Vulkan driver on offer. It can be asked before any HIP call.
inline bool on_lavapipe() {
    const char* drivers = getenv("VK_DRIVER_FILES") ?: "";
    return strstr(drivers, "lvp_icd") && !strchr(drivers, ':');
}

SLOW inline void add_to_variable(const char* name, const char* more, bool first) {
    const char* others = getenv(name) ?: "";
    char* list;
    CHECK(asprintf(&list, "%s%s%s", first ? more : others, *others ? ":" : "", first ? others : more) > 0);
    setenv(name, list, 1);
}

// Makes the program's library a Vulkan layer (see layer.h). It comes before any HIP call. Other layers, such as
// the validation layer, are above it unless it is to be `on_top`.
SLOW inline void add_layer(bool on_top = false) {
    FILE* manifest = fopen("layer.json", "w");
    fprintf(manifest, R"({"file_format_version": "1.1.0", "layer": {"name": "VK_LAYER_TEST_own",
        "type": "GLOBAL", "library_path": "%s", "api_version": "1.4.0", "implementation_version": "1",
        "description": "", "functions": {"vkGetInstanceProcAddr": "instance_function", "vkGetDeviceProcAddr": "device_function"}}})",
            beside_program(".so"));
    fclose(manifest);
    char folder[4096];
    add_to_variable("VK_ADD_LAYER_PATH", getcwd(folder, sizeof folder), on_top);
    add_to_variable("VK_INSTANCE_LAYERS", "VK_LAYER_TEST_own", on_top);
}
