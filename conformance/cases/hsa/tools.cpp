// A tool library, which HSA_TOOLS_LIB names or which is a profiler.
// links: hsa-runtime64
// module: aql.cl
// library: tools.module.cpp
#include "harness.h"

#include "agents.h"
#include "tools.h"

#include <dlfcn.h>

CASE(a_tool_wraps_queue_creation) {
    char tool[4096], list[4200];
    snprintf(tool, sizeof tool, "%s.so", arguments[0]);
    snprintf(list, sizeof list, "\"absent tool.so\" \"%s\"", tool);
    setenv("HSA_TOOLS_LIB", list, 1);
    start();
    Seen& seen = *(Seen*)dlsym(dlopen(tool, RTLD_NOW), "seen");
    CHECK(seen.loads == 1 && seen.major == 1 && seen.failed_before);

    hsa_executable_t code = load_into(new_executable());
    uint32_t* count = allocate(host_pool, 1);
    RUN(new_queue(), DISPATCH(code, "count", 1, count, 0, 0));
    CHECK(seen.size == 64 && *count == 1);

    hsa_queue_t* queue;
    OK(hsa_queue_create(gpu, 256, HSA_QUEUE_TYPE_SINGLE, nullptr, &queue, 11, 22, &queue));
    CHECK(seen.agent == gpu.handle && seen.size == 256 && seen.type == HSA_QUEUE_TYPE_SINGLE && seen.data == &queue);
    CHECK(seen.scratch == 11 && seen.lds == 22 && queue->size == 256);
    for (int i = 0; i < 2; i++) RUN(queue, DISPATCH(code, "count", 1, count, 0, 0));
    CHECK(*count == 5 && seen.packets == 2 && seen.marker == 103);

    // The table is as it was once the tool has gone.
    OK(hsa_shut_down());
    unsetenv("HSA_TOOLS_LIB");
    start(), new_queue();
    CHECK(seen.unloads == 1 && seen.loads == 1 && seen.size == 256);
}

CASE(a_profiler_gets_the_table) {
    char tool[4096];
    snprintf(tool, sizeof tool, "%s.so", arguments[0]);
    setenv("ROCPROFILER_REGISTER_LIBRARY", tool, 1);
    start(), new_queue();
    Seen& seen = *(Seen*)dlsym(dlopen(tool, RTLD_NOW), "seen");
    CHECK(seen.loads == 1 && seen.agent == gpu.handle && seen.size == 64);
}
