// Driver-style contexts, the thread's default device, and looking up names and functions.
// devices: 2
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#include "../devices.h"
#include "../hip7.h"

extern "C" {
const char* hipGetCmdName(unsigned);
const char* amd_dbgapi_get_build_name();
const char* amd_dbgapi_get_git_hash();
size_t amd_dbgapi_get_build_id();
}

SLOW static int current() {
    int device = -1, of_context = -2;
    HIP_OK(hipGetDevice(&device));
    HIP_OK(hipCtxGetDevice(&of_context));
    CHECK_EQ(of_context, device);
    return device;
}

SLOW static hipCtx_t primary(int device) {
    hipCtx_t context;
    HIP_OK(hipDevicePrimaryCtxRetain(&context, device));
    return context;
}

CASE(the_stack_chooses_the_device) {
    need_devices(2);
    hipCtx_t first = primary(0), second, found;
    HIP_GIVES(hipErrorInvalidContext, hipCtxPopCurrent(&found));
    HIP_OK(hipCtxCreate(&second, hipDeviceScheduleYield, 1));
    unsigned flags = 0;
    HIP_OK(hipCtxGetFlags(&flags));
    CHECK(current() == 1 && flags == hipDeviceScheduleYield && second != first);
    CHECK_EQ(hipGetStreamDeviceId(new_stream()), 1);
    HIP_OK(hipCtxPushCurrent(first));
    HIP_OK(hipCtxGetCurrent(&found));
    CHECK(current() == 0 && found == first);
    on_threads<1>([](u32) { HIP_GIVES(hipErrorInvalidContext, hipCtxPopCurrent(nullptr)); });
    HIP_OK(hipCtxPopCurrent(&found));
    CHECK(current() == 1 && found == first);
    HIP_OK(hipCtxDestroy(second));
    CHECK_EQ(current(), 0);
    HIP_GIVES(hipErrorInvalidValue, hipCtxDestroy(second));

    HIP_OK(hipCtxSetCurrent(first));
    HIP_OK(hipCtxSetCurrent(primary(1)));
    CHECK_EQ(current(), 1);
    HIP_OK(hipCtxSetCurrent(nullptr));
    HIP_GIVES(hipErrorInvalidContext, hipCtxPopCurrent(&found));
}

CASE(bad_contexts_change_nothing) {
    hipCtx_t context, foreign = (hipCtx_t)new_stream();
    HIP_GIVES(hipErrorInvalidValue, hipCtxCreate(&context, 0, device_count()));
    HIP_GIVES(hipErrorInvalidValue, hipCtxCreate(&context, hipDeviceScheduleMask, 0));
    HIP_GIVES(hipErrorInvalidValue, hipCtxCreate(nullptr, 0, 0));
    HIP_GIVES(hipErrorInvalidValue, hipCtxDestroy(nullptr));
    HIP_GIVES(hipErrorInvalidContext, hipCtxPushCurrent(nullptr));
    HIP_GIVES(hipErrorInvalidContext, hipCtxSetCurrent(foreign));
    HIP_GIVES(hipErrorInvalidDevice, hipDevicePrimaryCtxRetain(&context, -1));
    HIP_GIVES(hipErrorInvalidDevice, hipDevicePrimaryCtxRelease(device_count()));
    HIP_GIVES(hipErrorInvalidContext, hipCtxPopCurrent(&context));
}

CASE(a_context_answers_as_its_device) {
    int version = 0, of_runtime = 1;
    HIP_OK(hipCtxGetApiVersion(primary(0), &version));
    HIP_OK(hipRuntimeGetVersion(&of_runtime));
    CHECK_EQ(version, of_runtime);
    hipFuncCache_t cache;
    hipSharedMemConfig banks;
    HIP_OK(hipCtxSetCacheConfig(hipFuncCachePreferL1));
    HIP_OK(hipCtxGetCacheConfig(&cache));
    HIP_OK(hipCtxSetSharedMemConfig(hipSharedMemBankSizeEightByte));
    HIP_OK(hipCtxGetSharedMemConfig(&banks));
    CHECK(cache == hipFuncCachePreferNone && banks == hipSharedMemBankSizeFourByte);
    HIP_GIVES(hipErrorInvalidValue, hipCtxSetCacheConfig(hipFuncCache_t(9)));
    HIP_GIVES(hipErrorInvalidValue, hipCtxSetSharedMemConfig(hipSharedMemConfig(9)));

    u32 calls = 0;
    HIP_OK(hipLaunchHostFunc(new_stream(hipStreamNonBlocking), [](void* calls) { sleep_ms(20), count_call(calls); }, &calls));
    HIP_OK(hipCtxSynchronize());
    CHECK_EQ(calls, 1);
}

CASE(the_primary_context) {
    need_devices(2);
    unsigned flags = 0;
    int active = -1;
    HIP_OK(hipDevicePrimaryCtxSetFlags(1, hipDeviceScheduleSpin));
    HIP_OK(hipDevicePrimaryCtxGetState(1, &flags, &active));
    CHECK(flags == hipDeviceScheduleSpin && active == 0);
    HIP_OK(hipCtxPushCurrent(primary(1)));
    hipStream_t stream = new_stream();
    HIP_OK(hipCtxPopCurrent(nullptr));
    HIP_OK(hipDevicePrimaryCtxGetState(1, nullptr, &active));
    CHECK_EQ(active, 1);
    HIP_GIVES(hipErrorContextAlreadyInUse, hipDevicePrimaryCtxSetFlags(1, 0));
    HIP_OK(hipDevicePrimaryCtxRelease(1));
    HIP_OK(hipStreamQuery(stream));
    HIP_OK(hipDevicePrimaryCtxReset(1));
    HIP_GIVES(hipErrorContextIsDestroyed, hipStreamQuery(stream));
}

CASE(peer_access_by_context_is_that_of_the_devices) {
    need_devices(2);
    int can = 0;
    HIP_OK(hipDeviceCanAccessPeer(&can, 0, 1));
    if (!can) skip("no peer access");
    HIP_GIVES(hipErrorInvalidContext, hipCtxEnablePeerAccess(nullptr, 0));
    HIP_OK(hipCtxEnablePeerAccess(primary(1), 0));
    HIP_GIVES(hipErrorPeerAccessAlreadyEnabled, hipDeviceEnablePeerAccess(1, 0));
    HIP_OK(hipCtxDisablePeerAccess(primary(1)));
    HIP_GIVES(hipErrorPeerAccessNotEnabled, hipDeviceDisablePeerAccess(1));
}

CASE(valid_devices_give_the_default) {
    need_devices(2);
    int order[] = {1, 0}, bad[] = {1, 99};
    HIP_GIVES(hipErrorInvalidDevice, hipSetValidDevices(bad, 2));
    HIP_GIVES(hipErrorInvalidValue, hipSetValidDevices(nullptr, 1));
    HIP_GIVES(hipErrorInvalidValue, hipSetValidDevices(order, -1));
    HIP_OK(hipSetValidDevices(nullptr, 0));
    CHECK_EQ(current(), 0);
    HIP_OK(hipSetValidDevices(order, 2));
    CHECK_EQ(current(), 1);
    HIP_OK(hipSetDevice(0));
    HIP_OK(hipSetValidDevices(order, 2));
    CHECK_EQ(current(), 0);
}

CASE(names) {
    auto is = [](const char* got, const char* wanted) { return got && !strcmp(got, wanted); };
    CHECK(is(hipApiName(1), "__hipPopCallConfiguration") && is(hipApiName(406), "hipSetValidDevices"));
    CHECK(is(hipApiName(0), "unknown") && is(hipApiName(~0u), "unknown"));
    CHECK(is(hipGetCmdName(0x11f0), "KernelExecution") && is(hipGetCmdName(0x1207), "FillBuffer"));
    CHECK(is(hipGetCmdName(7), "Unknown command kind"));
    hipFunction_t function;
    HIP_OK(hipGetFuncBySymbol(&function, (void*)(void (*)(u32*, u32))step));
    CHECK(is(hipKernelNameRef(function), "_Z4stepPjj") && is(hipKernelNameRefByPtr((void*)sum, nullptr), "_Z3sumPjPKjS1_"));
    CHECK(!hipKernelNameRef(nullptr) && !hipKernelNameRefByPtr((void*)count_call, nullptr));
    CHECK(strlen(amd_dbgapi_get_build_name()) < 100 && strlen(amd_dbgapi_get_git_hash()) <= 40);
    CHECK_EQ(amd_dbgapi_get_build_id(), 0);
}

CASE(entry_points_follow_the_flags) {
    auto find = [](types::hipGetDriverEntryPoint* look, const char* name, u64 flags) {
        void* function = nullptr;
        int status = -1;
        HIP_OK(look(name, &function, flags, &status));
        CHECK_EQ(status, 0);
        return function;
    };
    auto plain = later(hipGetDriverEntryPoint), own = later(hipGetDriverEntryPoint_spt);
    void *legacy = look_up("hipStreamQuery"), *per_thread = look_up("hipStreamQuery_spt");
    CHECK(legacy != per_thread && find(plain, "hipStreamQuery", 0) == legacy && find(own, "hipStreamQuery", 1) == legacy);
    CHECK(find(plain, "hipStreamQuery", 2) == per_thread && find(own, "hipStreamQuery", 0) == per_thread);
    CHECK(find(plain, "hipFree", 2) == look_up("hipFree"));
    CHECK(find(plain, "hipGetDeviceProperties", 0) == look_up("hipGetDevicePropertiesR0600"));
    void* function = &failures;
    int status = -1;
    HIP_GIVES(hipErrorInvalidValue, plain("hipFree", &function, 3, &status));
    HIP_GIVES(hipErrorInvalidValue, plain("hipNothing", &function, 0, &status));
    CHECK(!function && status == 1);
}
