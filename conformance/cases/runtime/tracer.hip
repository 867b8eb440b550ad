// roctracer's private interface, used as roctracer uses it.
#include "../check.h"

#include <hip/amd_detail/hip_prof_str.h>

struct Record {
    hip_api_data_t data;
    u64 timestamp, phase_data;
    void (*enter)(u32, Record*), (*exit)(u32, Record*);
};

extern "C" void hipRegisterTracerCallback(int (*)(u32 domain, u32 operation, void* data));

static u32 entered, exited;
static void *at_entry, *at_exit;
static const char* name;

static int tracer(u32 domain, u32 operation, void* data) {
    if (domain != 3 || (operation != HIP_API_ID_hipMalloc && operation != HIP_API_ID_hipModuleLoad)) return -1;
    auto record = (Record*)data;
    record->data.correlation_id = 100 + entered;
    record->enter = [](u32 operation, Record* record) {
        entered++;
        if (operation == HIP_API_ID_hipModuleLoad) name = record->data.args.hipModuleLoad.fname;
        if (operation != HIP_API_ID_hipMalloc) return;
        CHECK_EQ(record->data.args.hipMalloc.size, 1234);
        at_entry = *record->data.args.hipMalloc.ptr;
        // roctracer chooses this only now.
        record->exit = [](u32, Record* record) {
            CHECK_EQ(record->data.correlation_id, 100 + exited++);
            at_exit = *record->data.args.hipMalloc.ptr;
        };
    };
    record->exit = [](u32, Record*) {};
    return 0;
}

CASE(hears_of_calls_while_it_is_registered) {
    void* memory = &entered;
    hipError_t (*found)(void**, size_t);
    HIP_OK(hipGetProcAddress("hipMalloc", (void**)&found, 600, 0, nullptr));
    hipRegisterTracerCallback(tracer);
    HIP_OK(hipMalloc(&memory, 1234));
    CHECK(at_entry == &entered && at_exit == memory && memory != &entered);
    HIP_OK(hipFree(memory));
    HIP_OK(found(&memory, 1234));
    CHECK(entered == 2 && exited == 2);

    char path[] = "absent.co";
    hipModule_t module;
    HIP_GIVES(hipErrorFileNotFound, hipModuleLoad(&module, path));
    path[0] = 0;
    CHECK(name && !strcmp(name, "absent.co"));

    hipRegisterTracerCallback(nullptr);
    HIP_OK(hipMalloc(&memory, 1));
    CHECK(entered == 3 && exited == 2);
}
