// Access to another device's memory, and copies and fills between devices.
// devices: 2
// also-without: host_addresses host_addresses,shared_device host_import,shared_device
#include "../by_name.h"
#include "../devices.h"
#include "../texture/texture.h"

__global__ void transform(u32* data) { data[global_id()] = data[global_id()] * 3 + 1; }

static bool are_peers() {
    need_devices(2);
    int can = -1;
    HIP_OK(hipDeviceCanAccessPeer(&can, 0, 1));
    return can;
}

// It lives until the process ends.
template <class F> static Buffer<u32>& buffer_on(int device, size_t size, F element) {
    need_devices(2);
    OnDevice scope(device);
    return *new Buffer<u32>(size, element);
}

static u32 transformed(u32 i) { return mix(i) * 3 + 1; }

CASE(links_and_attributes) {
    int peers = are_peers(), value = -1;
    u32 links[2], hops[2];
    HIP_OK(hipDeviceCanAccessPeer(&value, 1, 1));
    CHECK_EQ(value, 0);
    HIP_OK(hipDeviceGetP2PAttribute(&value, hipDevP2PAttrAccessSupported, 0, 1));
    CHECK_EQ(value, peers);
    HIP_OK(hipDeviceGetP2PAttribute(&value, hipDevP2PAttrPerformanceRank, 0, 1));
    CHECK(value >= 0);
    for (int from : {0, 1}) HIP_OK(hipExtGetLinkTypeAndHopCount(from, 1 - from, &links[from], &hops[from]));
    CHECK(links[0] == links[1] && hops[0] == hops[1] && hops[0] > 0);

    HIP_GIVES(hipErrorInvalidDevice, hipDeviceCanAccessPeer(&value, 0, device_count()));
    HIP_GIVES(hipErrorInvalidDevice, hipDeviceGetP2PAttribute(&value, hipDevP2PAttrAccessSupported, 1, 1));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceGetP2PAttribute(&value, hipDeviceP2PAttr(10), 0, 1));
    HIP_GIVES(hipErrorInvalidValue, hipExtGetLinkTypeAndHopCount(0, 0, links, hops));
    HIP_GIVES(hipErrorInvalidDevice, hipExtGetLinkTypeAndHopCount(0, device_count(), links, hops));
    HIP_GIVES(hipErrorInvalidDevice, hipDeviceEnablePeerAccess(0, 0));
    HIP_GIVES(hipErrorInvalidValue, hipDeviceEnablePeerAccess(1, 1));
}

CASE(a_kernel_uses_a_peer_or_is_refused) {
    Buffer<u32>& theirs = buffer_on(1, 100, mix);
    hipPointerAttribute_t about;
    HIP_OK(hipPointerGetAttributes(&about, theirs.dev));
    CHECK_EQ(about.devicePointer, are_peers() ? theirs.dev : nullptr);
    if (!are_peers()) {
        HIP_GIVES(hipErrorInvalidDevice, hipDeviceEnablePeerAccess(1, 0));
        transform<<<1, 100>>>(theirs.dev);
        HIP_GIVES(hipErrorInvalidDevicePointer, hipGetLastError());
        return theirs.expect("theirs", mix);
    }
    HIP_GIVES(hipErrorPeerAccessNotEnabled, hipDeviceDisablePeerAccess(1));
    HIP_OK(hipDeviceEnablePeerAccess(1, 0));
    HIP_GIVES(hipErrorPeerAccessAlreadyEnabled, hipDeviceEnablePeerAccess(1, 0));
    transform<<<1, 100>>>(theirs.dev);
    theirs.expect("theirs", transformed);

    // Freeing waits for the peer too.
    HIP_OK(hipLaunchHostFunc(nullptr, [](void*) { sleep_ms(50); }, nullptr));
    transform<<<1, 100>>>(theirs.dev);
    HIP_OK(hipFree(theirs.dev));
    HIP_OK(hipStreamQuery(nullptr));
    HIP_OK(hipDeviceDisablePeerAccess(1));
    HIP_OK(hipDeviceEnablePeerAccess(1, 0));
    HIP_OK(hipDeviceReset());
    HIP_GIVES(hipErrorPeerAccessNotEnabled, hipDeviceDisablePeerAccess(1));
}

CASE(copies_and_fills_keep_the_order_of_a_blocked_stream) {
    // More than one piece of staging memory.
    constexpr u32 count = (17 << 20) / 4;
    Buffer<u32>&mine = buffer_on(0, count, mix), &theirs = buffer_on(1, count, zero), &again = buffer_on(1, count, zero);
    u32* pinned;
    HIP_OK(hipHostMalloc(&pinned, 400));
    memset(pinned, 0, 400);
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    Gate gate(stream);
    transform<<<1, 100, 0, stream>>>(mine.dev);
    HIP_OK(hipMemcpyPeerAsync(theirs.dev, 1, mine.dev, 0, mine.bytes(), stream));
    HIP_OK(hipMemsetD32Async(theirs.dev + 50, 9, 1, stream));
    HIP_OK(hipMemcpyAsync(again.dev, theirs.dev, mine.bytes(), hipMemcpyDefault, stream));
    HIP_OK(hipMemcpyAsync(pinned, again.dev, 400, hipMemcpyDeviceToHost, stream));
    HIP_OK(hipMemsetAsync(mine.dev, 0, mine.bytes(), stream));
    HIP_OK(hipMemcpy2DAsync(mine.dev, 8, again.dev, 8, 4, count / 2, hipMemcpyDeviceToDevice, stream));
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(stream));
    CHECK_EQ(pinned[0], 0);
    gate.open();
    HIP_OK(hipStreamSynchronize(stream));
    auto sent = [](u32 i) { return i == 50 ? 9 : i < 100 ? transformed(i) : mix(i); };
    for (u32 i = 0; i < 100; i++) check_element(pinned[i], sent(i), "pinned", i);
    mine.expect("mine", [&](u32 i) { return i % 2 ? 0 : sent(i); });
}

CASE(a_peer_copy_does_not_wait_for_other_streams) {
    Buffer<u32>&mine = buffer_on(0, 100, mix), &theirs = buffer_on(1, 100, zero);
    hipStream_t stream = new_stream();
    HIP_OK(hipSetDevice(1));
    Gate gate(nullptr);
    HIP_OK(hipMemcpyPeerAsync(theirs.dev, 1, mine.dev, 0, 400, stream));
    HIP_OK(hipStreamSynchronize(stream));
    gate.open();
    theirs.expect("theirs", mix);
}

CASE(a_blocking_peer_copy_orders_both_devices) {
    Buffer<u32>&mine = buffer_on(0, 100, zero), &theirs = buffer_on(1, 100, mix);
    HIP_OK(hipSetDevice(1));
    Gate before(nullptr);
    transform<<<1, 100>>>(theirs.dev);
    HIP_OK(hipSetDevice(0));
    Gate here(nullptr);
    HIP_OK(hipMemcpyPeer(mine.dev, 0, theirs.dev, 1, 400));
    HIP_OK(hipSetDevice(1));
    HIP_OK(hipMemset(theirs.dev, 0, 400));
    before.open();
    sleep_ms(50);
    here.open();
    mine.expect("mine", transformed);
    theirs.expect("theirs", zero);
}

__global__ void give_up() { __builtin_trap(); }

CASE(a_failed_peer_fails_the_copy) {
    Buffer<u32>&mine = buffer_on(0, 100, zero), &theirs = buffer_on(1, 100, mix);
    HIP_OK(hipSetDevice(1));
    Gate gate(nullptr);
    give_up<<<1, 1>>>();
    HIP_OK(hipSetDevice(0));
    HIP_OK(hipMemcpyPeer(mine.dev, 0, theirs.dev, 1, 400));
    gate.open();
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
}

CASE(host_memory_is_portable) {
    Buffer<u32>& theirs = buffer_on(1, 100, mix);
    u32 *pinned, *managed, *registered = zeroed<u32>(103) + 3, *seen;
    HIP_OK(hipHostMalloc(&pinned, 400));
    HIP_OK(hipMallocManaged(&managed, 400));
    bool imports = attribute(hipDeviceAttributeHostRegisterSupported);
    bool reaches = imports || are_peers();
    if (imports) HIP_OK(hipHostRegister(registered, 400, hipHostRegisterPortable));
    HIP_OK(hipSetDevice(1));
    for (u32* host : {pinned, managed, imports ? registered : pinned}) {
        memset(host, 0, 400);
        Gate gate(nullptr);
        HIP_OK(hipMemcpyAsync(host, theirs.dev, 400, hipMemcpyDefault, nullptr));
        HIP_GIVES(reaches ? hipSuccess : hipErrorInvalidValue, hipHostGetDevicePointer((void**)&seen, host + 1, 0));
        if (reaches) transform<<<1, 99>>>(seen);
        if (are_peers()) {
            OnDevice owner(0);
            u32* seen_by_owner;
            HIP_OK(hipHostGetDevicePointer((void**)&seen_by_owner, host + 1, 0));
            CHECK(seen == seen_by_owner && (seen == host + 1 || host == registered));
        }
        HIP_OK(hipMemsetD32Async(host + 2, 5, 1, nullptr));
        gate.open();
        finish();
        for (u32 i = 0; i < 100; i++) check_element(host[i], i == 2 ? 5 : i && reaches ? transformed(i) : mix(i), "host", i);
    }
    HIP_OK(hipLaunchHostFunc(nullptr, [](void*) { sleep_ms(50); }, nullptr));
    HIP_OK(hipHostFree(pinned));
    HIP_OK(hipStreamQuery(nullptr));
    if (imports) HIP_OK(hipHostUnregister(registered));
}

struct Link {
    u32* data;
};

__global__ void transform_linked(const Link* link) { link->data[global_id()] = link->data[global_id()] * 3 + 1; }

CASE(host_memory_has_one_address_or_is_refused) {
    need_devices(2);
    Link* link;
    HIP_OK(hipHostMalloc(&link, sizeof *link));
    HIP_OK(hipMallocManaged(&link->data, 400));
    for (u32 i = 0; i < 100; i++) link->data[i] = mix(i);
    bool peers = are_peers();
    HIP_OK(hipSetDevice(1));
    transform_linked<<<1, 100>>>(link);
    // Devices that are not peers may still give the memory one address, as lavapipe's do.
    if (hipError_t status = hipGetLastError(); status != hipSuccess) return CHECK(!peers && status == hipErrorInvalidDevicePointer);
    finish();
    for (u32 i = 0; i < 100; i++) check_element(link->data[i], transformed(i), "data", i);
}

CASE(a_reset_spares_the_other_device) {
    Buffer<u32>& theirs = buffer_on(1, 100, mix);
    give_up<<<1, 1>>>();
    HIP_GIVES(hipErrorLaunchFailure, hipDeviceSynchronize());
    HIP_OK(hipDeviceReset());
    (void)hipGetLastError();
    HIP_OK(hipSetDevice(1));
    transform<<<1, 100>>>(theirs.dev);
    theirs.expect("theirs", transformed);
}

__global__ void fetch(hipTextureObject_t texture, u32* out) {
#ifndef __HIP_NO_IMAGE_SUPPORT
    out[global_id()] = tex1Dfetch<u32>(texture, global_id());
#endif
}

IMAGE_CASE(a_texture_reads_a_peers_memory) {
    Buffer<u32>&out = buffer_on(0, 100, zero), &theirs = buffer_on(1, 100, mix);
    hipResourceDesc from = linear_resource(theirs.dev, 100);
    hipTextureDesc desc = {};
    hipTextureObject_t texture;
    if (!are_peers()) return HIP_GIVES(hipErrorInvalidValue, hipCreateTextureObject(&texture, &from, &desc, nullptr));
    HIP_OK(hipDeviceEnablePeerAccess(1, 0));
    fetch<<<1, 100>>>(texture_of(from), out.dev);
    out.expect("out", mix);
}

CASE(a_box_goes_through_another_devices_array) {
    struct Parameters {
        struct {
            hipArray_t array;
            hipPos position;
            hipPitchedPtr memory;
            int device;
        } from, to;
        hipExtent extent;
    };
    Buffer<u32>&mine = buffer_on(0, 64, mix), &theirs = buffer_on(1, 64, zero);
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no arrays");
    hipArray_t array;
    hipChannelFormatDesc format = hipCreateChannelDesc<u32>();
    {
        OnDevice other(1);
        HIP_OK(hipMalloc3DArray(&array, &format, {2, 2, 2}, 0));
    }
    hipPitchedPtr here = {mine.dev, 16, 16, 4}, there = {theirs.dev, 16, 16, 4};
    Parameters up = {{nullptr, {4, 1, 1}, here, 0}, {array, {}, {}, 1}, {2, 2, 2}};
    Parameters down = {up.to, {nullptr, {}, here, 0}, {2, 2, 2}};
    Parameters across = {down.to, {nullptr, {}, there, 1}, {8, 2, 2}};
    hipStream_t stream = new_stream();
    Gate gate(stream);
    for (Parameters* copy : {&up, &down}) HIP_OK(call_by_name("hipMemcpy3DPeerAsync", copy, stream));
    gate.open();
    HIP_OK(call_by_name("hipMemcpy3DPeer", &across));
    theirs.expect("theirs", [](u32 i) { return i & 0b101010 ? 0 : mix(i + 0b010101); });
    across.to.device = device_count();
    HIP_GIVES(hipErrorInvalidDevice, call_by_name("hipMemcpy3DPeer", &across));
}

CASE(a_pool_is_opened_to_a_peer) {
    hipMemAccessDesc access = {{hipMemLocationTypeDevice, 1}, hipMemAccessFlagsProtReadWrite};
    hipMemAccessFlags flags;
    hipMemPool_t pool;
    HIP_OK(hipDeviceGetDefaultMemPool(&pool, 0));
    HIP_GIVES(are_peers() ? hipSuccess : hipErrorInvalidDevice, hipMemPoolSetAccess(pool, &access, 1));
    HIP_OK(hipMemPoolGetAccess(&flags, pool, &access.location));
    CHECK_EQ(flags, are_peers() ? hipMemAccessFlagsProtReadWrite : hipMemAccessFlagsProtNone);
    if (!are_peers()) return;
    u32 *block, result = 0;
    HIP_OK(hipMallocAsync(&block, 4, nullptr));
    HIP_OK(hipMemsetD32(block, 2, 1));
    finish();
    HIP_OK(hipSetDevice(1));
    transform<<<1, 1>>>(block);
    HIP_OK(hipMemcpy(&result, block, 4, hipMemcpyDeviceToHost));
    CHECK_EQ(result, 7);
}

CASE(a_graph_copies_between_devices) {
    Buffer<u32>&mine = buffer_on(0, 100, mix), &theirs = buffer_on(1, 100, zero);
    hipStream_t stream = new_stream();
    hipGraph_t graph;
    hipGraphExec_t instance;
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipMemcpyPeerAsync(theirs.dev, 1, mine.dev, 0, 400, stream));
    transform<<<1, 100, 0, stream>>>(mine.dev);
    HIP_OK(hipStreamEndCapture(stream, &graph));
    HIP_OK(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
    for (u32 round = 0; round < 2; round++) HIP_OK(hipGraphLaunch(instance, stream));
    theirs.expect("theirs", transformed);
}
