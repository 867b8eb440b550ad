// Memory and semaphores that a Vulkan program exports.
// needs: vulkan-headers
// library: semaphore_files.module.hip
#include "vulkan.h"

#include <fcntl.h>

// AMD's header declares these, and its library of ROCm 6.3 does not export them.
extern "C" __attribute__((weak)) decltype(hipExternalMemoryGetMappedMipmappedArray) hipExternalMemoryGetMappedMipmappedArray;
extern "C" __attribute__((weak)) decltype(hipGraphAddExternalSemaphoresSignalNode) hipGraphAddExternalSemaphoresSignalNode;
extern "C" __attribute__((weak)) decltype(hipGraphExternalSemaphoresSignalNodeGetParams) hipGraphExternalSemaphoresSignalNodeGetParams;
extern "C" __attribute__((weak)) decltype(hipGraphExternalSemaphoresSignalNodeSetParams) hipGraphExternalSemaphoresSignalNodeSetParams;
extern "C" __attribute__((weak)) decltype(hipGraphExecExternalSemaphoresSignalNodeSetParams) hipGraphExecExternalSemaphoresSignalNodeSetParams;
extern "C" __attribute__((weak)) decltype(hipGraphAddExternalSemaphoresWaitNode) hipGraphAddExternalSemaphoresWaitNode;
extern "C" __attribute__((weak)) decltype(hipGraphExternalSemaphoresWaitNodeGetParams) hipGraphExternalSemaphoresWaitNodeGetParams;
extern "C" __attribute__((weak)) decltype(hipGraphExternalSemaphoresWaitNodeSetParams) hipGraphExternalSemaphoresWaitNodeSetParams;
extern "C" __attribute__((weak)) decltype(hipGraphExecExternalSemaphoresWaitNodeSetParams) hipGraphExecExternalSemaphoresWaitNodeSetParams;

static hipExternalMemory_t imported(hipExternalMemoryHandleDesc description) {
    hipExternalMemory_t memory;
    HIP_OK(hipImportExternalMemory(&memory, &description));
    return memory;
}

static u32* mapped(hipExternalMemory_t memory, u64 offset = 0, u64 size = 4 * lanes) {
    hipExternalMemoryBufferDesc part = {offset, size};
    u32* data;
    HIP_OK(hipExternalMemoryGetMappedBuffer((void**)&data, memory, &part));
    return data;
}

static void share_a_buffer(bool dedicated) {
    Vulkan vulkan;
    hipExternalMemoryHandleDesc description;
    VkBuffer buffer = vulkan.exported_buffer(description, dedicated);
    vulkan.stage_pattern(1);
    vulkan.copy(buffer, vulkan.staging), vulkan.wait();

    hipExternalMemory_t memory = imported(description);
    u32 *whole = mapped(memory, 0, Vulkan::bytes), *part = mapped(memory, 4 * 1001);
    HIP_OK(hipDestroyExternalMemory(memory));
    expect_pattern(whole, 1);
    scale<<<1, lanes>>>(part, 5);
    expect_pattern(whole + 1001, 1002, {5});
    HIP_GIVES(hipErrorInvalidValue, hipMemset(part, 0, 4 * lanes + 1));
    HIP_OK(hipFree(part));
    HIP_OK(hipFree(whole));

    vulkan.copy(vulkan.staging, buffer), vulkan.wait();
    expect_on_host(vulkan.staged + 1001, 1002, {5});
    expect_on_host(vulkan.staged + 1001 + lanes, 1002 + lanes);
}

CASE(buffer) { share_a_buffer(false); }
CASE(dedicated_buffer) { share_a_buffer(true); }

__global__ void sample(u32* out, hipTextureObject_t texture) {
#ifndef __HIP_NO_IMAGE_SUPPORT
    out[threadIdx.x] = tex2D<u32>(texture, threadIdx.x % 16, threadIdx.x / 16);
#endif
}

// Level 0 has 16 by 16 texels. Vulkan fills both levels, and HIP reads both and rewrites level 1.
static void share_an_image(bool dedicated) {
    if (!attribute(hipDeviceAttributeImageSupport)) skip("no images");
    Vulkan vulkan;
    VkExternalMemoryImageCreateInfo external = {TYPE(EXTERNAL_MEMORY_IMAGE_CREATE_INFO), nullptr, memory_file};
    VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO), &external, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, VK_IMAGE_TYPE_2D,
                              VK_FORMAT_R32_UINT, {16, 16, 1}, 2, 1, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_TILING_OPTIMAL, usage};
    VkImage image;
    VkMemoryRequirements needs;
    hipExternalMemoryHandleDesc description;
    VK_OK(VK(CreateImage)(vulkan.device, &info, nullptr, &image));
    VK(GetImageMemoryRequirements)(vulkan.device, image, &needs);
    u64 offset = dedicated ? 0 : 3 * needs.alignment;
    needs.size += offset;
    VK_OK(VK(BindImageMemory)(vulkan.device, image, vulkan.exported(needs, nullptr, dedicated ? image : nullptr, description), offset));
    auto general = VK_IMAGE_LAYOUT_GENERAL;
    auto color = VK_IMAGE_ASPECT_COLOR_BIT;
    auto barrier = [&](VkCommandBuffer commands, VkImageLayout was, u32 from, u32 to) {
        VkAccessFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        VkImageMemoryBarrier change = {TYPE(IMAGE_MEMORY_BARRIER), nullptr, access, access, was, general, from, to, image, {color, 0, 2, 0, 1}};
        VK(CmdPipelineBarrier)(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &change);
    };
    VkBufferImageCopy levels[] = {{0, 0, 0, {color, 0, 0, 1}, {}, {16, 16, 1}}, {1024, 0, 0, {color, 1, 0, 1}, {}, {8, 8, 1}}};
    vulkan.stage_pattern(1);
    vulkan.submit([&](VkCommandBuffer commands) {
        barrier(commands, VK_IMAGE_LAYOUT_UNDEFINED, 0, 0);
        VK(CmdCopyBufferToImage)(commands, vulkan.staging, image, general, 2, levels);
        barrier(commands, general, 0, VK_QUEUE_FAMILY_EXTERNAL);
    });
    vulkan.wait();

    hipExternalMemory_t memory = imported(description);
    hipExternalMemoryMipmappedArrayDesc shape = {offset, hipCreateChannelDesc<u32>(), {16, 16, 0}, 0, 2}, wrong = shape;
    hipMipmappedArray_t array;
    wrong.extent.height = 4096;
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedMipmappedArray(&array, memory, &wrong));
    wrong = shape, wrong.offset = ~0ull << 20;
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedMipmappedArray(&array, memory, &wrong));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedMipmappedArray(nullptr, memory, &shape));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedMipmappedArray(&array, nullptr, &shape));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedMipmappedArray(&array, memory, nullptr));
    HIP_OK(hipExternalMemoryGetMappedMipmappedArray(&array, memory, &shape));
    HIP_OK(hipDestroyExternalMemory(memory));

    hipResourceDesc resource = {hipResourceTypeArray};
    hipTextureDesc sampling = {};
    hipTextureObject_t texture;
    hipArray_t small;
    u32* data = new_pattern(0);
    HIP_OK(hipGetMipmappedArrayLevel(&resource.res.array.array, array, 0));
    HIP_OK(hipGetMipmappedArrayLevel(&small, array, 1));
    HIP_OK(hipCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sample<<<1, lanes>>>(data, texture);
    expect_pattern(data, 1);
    HIP_OK(hipMemcpy2DFromArray(data, 32, small, 0, 0, 32, 8, hipMemcpyDeviceToDevice));
    scale<<<1, lanes>>>(data, 5);
    HIP_OK(hipMemcpy2DToArray(small, 0, 0, data, 32, 32, 8, hipMemcpyDeviceToDevice));
    HIP_OK(hipDestroyTextureObject(texture));
    HIP_OK(hipFreeMipmappedArray(array));

    vulkan.submit([&](VkCommandBuffer commands) {
        barrier(commands, general, VK_QUEUE_FAMILY_EXTERNAL, 0);
        VK(CmdCopyImageToBuffer)(commands, image, general, vulkan.staging, 2, levels);
    });
    vulkan.wait();
    expect_on_host(vulkan.staged + 256, 257, {5});
}

CASE(image) { share_an_image(false); }
CASE(dedicated_image) { share_an_image(true); }

CASE(memory_arguments) {
    Vulkan vulkan;
    hipExternalMemoryHandleDesc good, bad;
    hipExternalMemory_t memory;
    vulkan.exported_buffer(good);
    auto expect = [&](hipError_t code) { HIP_GIVES(code, hipImportExternalMemory(&memory, &bad)), bad = good; };
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalMemory(nullptr, &good));
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalMemory(&memory, nullptr));
    bad = good, bad.size = 0, expect(hipErrorInvalidValue);
    bad.flags = 2, expect(hipErrorInvalidValue);
    bad.type = hipExternalMemoryHandleType(0), expect(hipErrorInvalidValue);
    bad.type = hipExternalMemoryHandleTypeOpaqueWin32, expect(hipErrorNotSupported);
    bad.handle.fd = 999, expect(hipErrorInvalidValue);

    memory = imported(good);
    CHECK_EQ(fcntl(good.handle.fd, F_GETFD), -1);
    void* data;
    hipExternalMemoryBufferDesc parts[] = {{0, 0}, {1, good.size}, {~0ull, 2}, {0, 4, 1}}, part = {0, 4};
    for (auto& wrong : parts) HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedBuffer(&data, memory, &wrong));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedBuffer(nullptr, memory, &part));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedBuffer(&data, memory, nullptr));
    HIP_OK(hipDestroyExternalMemory(memory));
    HIP_GIVES(hipErrorInvalidValue, hipExternalMemoryGetMappedBuffer(&data, memory, &part));
    HIP_GIVES(hipErrorInvalidValue, hipDestroyExternalMemory(memory));
    HIP_GIVES(hipErrorInvalidValue, hipDestroyExternalMemory(nullptr));

    // This comes last, because NVIDIA's driver refuses the next import too.
    int other = bad.handle.fd = open("/dev/null", O_RDWR);
    expect(hipErrorInvalidValue);
    CHECK_EQ(close(other), 0);
}

// ---- Semaphores ----

CASE(semaphores_are_refused_where_the_driver_has_none) {
    if (Adapters().share_semaphores()) skip("the driver has them");
    hipExternalSemaphore_t semaphore;
    for (auto type : {hipExternalSemaphoreHandleTypeOpaqueFd, hipExternalSemaphoreHandleTypeTimelineSemaphoreFd}) {
        hipExternalSemaphoreHandleDesc description = {type, {open("/dev/null", O_RDWR)}};
        HIP_GIVES(hipErrorNotSupported, hipImportExternalSemaphore(&semaphore, &description));
        CHECK_EQ(close(description.handle.fd), 0);
    }
}

// Puts the layer of semaphore_files.module.hip over a driver that cannot export semaphores. It comes before any HIP call.
struct SemaphoreFiles {
    SLOW SemaphoreFiles() {
        if (Adapters().share_semaphores()) return;
        add_layer();
        printf("the driver cannot export semaphores, so a layer stands in for that\n");
    }
};

// Vulkan uploads, HIP scales, and Vulkan downloads. Only two semaphores keep that order.
struct Pipeline : SemaphoreFiles, Vulkan {
    Semaphore uploaded, scaled;
    VkBuffer buffer;
    u32* data;
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    hipExternalSemaphoreWaitParams waits[2] = {};
    hipExternalSemaphoreSignalParams signals[2] = {};

    SLOW Pipeline(bool timeline_in, bool timeline_out) : uploaded(shared_semaphore(timeline_in)), scaled(shared_semaphore(timeline_out)) {
        hipExternalMemoryHandleDesc description;
        buffer = exported_buffer(description);
        data = mapped(imported(description));
    }

    void set_round(u64 round) { waits[0].params.fence.value = 10 * round, signals[0].params.fence.value = round; }
    void upload(u32 round) { stage_pattern(round), copy(buffer, staging, {}, {uploaded, 10 * round}); }

    SLOW void enqueue() {
        HIP_OK(hipWaitExternalSemaphoresAsync(&uploaded.hip, waits, 1, stream));
        scale<<<1, lanes, 0, stream>>>(data, 5);
        HIP_OK(hipSignalExternalSemaphoresAsync(&scaled.hip, signals, 1, stream));
    }

    SLOW void download(u32 round) {
        copy(staging, buffer, {scaled, round}), wait();
        expect_on_host(staged, round, {5});
    }

    // The stream must wait, and must not keep another from running.
    SLOW void expect_waiting() {
        u32* own = new_pattern(2);
        scale<<<1, lanes>>>(own, 9);
        expect_pattern(own, 2, {9});
        HIP_GIVES(hipErrorNotReady, hipStreamQuery(stream));
    }
};

static void run_rounds(bool timeline) {
    Pipeline pipeline(timeline, timeline);
    for (u32 round = 1; round <= 4; round++) {
        pipeline.set_round(round);
        if (round % 2) pipeline.upload(round);
        pipeline.enqueue();
        if (round % 2 == 0) pipeline.expect_waiting(), pipeline.upload(round);
        if (round == 4) HIP_OK(hipDestroyExternalSemaphore(pipeline.uploaded.hip));
        if (round == 4) HIP_OK(hipDestroyExternalSemaphore(pipeline.scaled.hip));
        pipeline.download(round);
    }
    finish();
}

CASE(timeline_semaphores) { run_rounds(true); }
// Even rounds wait before the signal is submitted, as AMD's tests do. Vulkan itself does not promise that.
CASE(binary_semaphores) { run_rounds(false); }

// One semaphore passes the turn both ways, and is made again so that whatever served it is used twice.
CASE(one_binary_semaphore_both_ways) {
    Pipeline pipeline(false, false);
    for (u32 round = 1; round <= 4; round++) {
        pipeline.scaled = pipeline.uploaded;
        pipeline.upload(round), pipeline.enqueue();
        // Vulkan allows only one wait at a time.
        HIP_OK(hipStreamSynchronize(pipeline.stream));
        pipeline.download(round);
        if (round != 2) continue;
        HIP_OK(hipDestroyExternalSemaphore(pipeline.uploaded.hip));
        pipeline.uploaded = pipeline.shared_semaphore(false);
    }
}

CASE(a_signal_waits_for_its_stream) {
    Pipeline pipeline(true, true);
    hipExternalSemaphore_t both[] = {pipeline.uploaded.hip, pipeline.scaled.hip};
    pipeline.signals[0].params.fence.value = 3, pipeline.signals[1].params.fence.value = 1ull << 33;
    Gate gate(pipeline.stream);
    HIP_OK(hipSignalExternalSemaphoresAsync(both, pipeline.signals, 2, pipeline.stream));
    pipeline.expect_waiting();
    CHECK_EQ(pipeline.value_of(pipeline.uploaded), 0);
    gate.open();
    HIP_OK(hipStreamSynchronize(pipeline.stream));
    CHECK_EQ(pipeline.value_of(pipeline.uploaded), 3);
    CHECK_EQ(pipeline.value_of(pipeline.scaled), 1ull << 33);
}

static hipGraphExec_t instantiated(hipGraph_t graph) {
    hipGraphExec_t exec;
    HIP_OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    return exec;
}

CASE(captured_semaphores) {
    Pipeline pipeline(false, false);
    hipGraph_t graph;
    HIP_OK(hipStreamBeginCapture(pipeline.stream, hipStreamCaptureModeGlobal));
    pipeline.enqueue();
    HIP_OK(hipStreamEndCapture(pipeline.stream, &graph));
    hipGraphNode_t nodes[3];
    hipGraphNodeType first, last;
    size_t count = 3;
    HIP_OK(hipGraphGetNodes(graph, nodes, &count));
    HIP_OK(hipGraphNodeGetType(nodes[0], &first));
    HIP_OK(hipGraphNodeGetType(nodes[2], &last));
    CHECK(first == hipGraphNodeTypeExtSemaphoreWait && last == hipGraphNodeTypeExtSemaphoreSignal);
    hipGraphExec_t exec = instantiated(graph);
    for (u32 round = 1; round <= 3; round++) {
        pipeline.upload(round);
        HIP_OK(hipGraphLaunch(exec, pipeline.stream));
        pipeline.download(round);
    }
    finish();
}

CASE(semaphore_nodes) {
    Pipeline pipeline(true, true);
    hipExternalSemaphoreWaitNodeParams waiting = {&pipeline.uploaded.hip, pipeline.waits, 1}, waited;
    hipExternalSemaphoreSignalNodeParams signalling = {&pipeline.scaled.hip, pipeline.signals, 1}, signalled;
    u32 by = 5;
    void* values[] = {&pipeline.data, &by};
    hipKernelNodeParams launch = {dim3(lanes), nullptr, (void*)scale, dim3(1), values, 0};
    hipGraph_t graph;
    hipGraphNode_t wait, kernel, signal;
    HIP_OK(hipGraphCreate(&graph, 0));
    HIP_OK(hipGraphAddExternalSemaphoresWaitNode(&wait, graph, nullptr, 0, &waiting));
    HIP_OK(hipGraphAddKernelNode(&kernel, graph, &wait, 1, &launch));
    HIP_OK(hipGraphAddExternalSemaphoresSignalNode(&signal, graph, &kernel, 1, &signalling));
    pipeline.set_round(1);
    HIP_OK(hipGraphExternalSemaphoresWaitNodeSetParams(wait, &waiting));
    HIP_OK(hipGraphExternalSemaphoresSignalNodeSetParams(signal, &signalling));
    pipeline.set_round(2);
    HIP_OK(hipGraphExternalSemaphoresWaitNodeGetParams(wait, &waited));
    HIP_OK(hipGraphExternalSemaphoresSignalNodeGetParams(signal, &signalled));
    CHECK(waited.numExtSems == 1 && *waited.extSemArray == pipeline.uploaded.hip && waited.paramsArray->params.fence.value == 10);
    CHECK(signalled.numExtSems == 1 && *signalled.extSemArray == pipeline.scaled.hip && signalled.paramsArray->params.fence.value == 1);

    hipGraphExec_t exec = instantiated(graph);
    for (u32 round = 1; round <= 2; round++) {
        HIP_OK(hipGraphLaunch(exec, pipeline.stream));
        HIP_OK(hipGraphExecExternalSemaphoresWaitNodeSetParams(exec, wait, &waiting));
        HIP_OK(hipGraphExecExternalSemaphoresSignalNodeSetParams(exec, signal, &signalling));
        pipeline.expect_waiting(), pipeline.upload(round), pipeline.download(round);
        CHECK_EQ(pipeline.value_of(pipeline.scaled), round);
    }
    finish();

    HIP_GIVES(hipErrorInvalidValue, hipGraphExternalSemaphoresWaitNodeGetParams(signal, &waited));
    HIP_GIVES(hipErrorInvalidValue, hipGraphExternalSemaphoresSignalNodeGetParams(signal, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipGraphExternalSemaphoresSignalNodeSetParams(wait, &signalling));
    HIP_GIVES(hipErrorInvalidValue, hipGraphExternalSemaphoresWaitNodeSetParams(wait, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipGraphExecExternalSemaphoresWaitNodeSetParams(exec, signal, &waiting));
    HIP_GIVES(hipErrorInvalidValue, hipGraphAddExternalSemaphoresSignalNode(&signal, graph, nullptr, 0, nullptr));
}

// The wait is added first, and ends only after the signal, which does not depend on it.
CASE(a_waiting_node_holds_only_its_branch) {
    Pipeline pipeline(true, true);
    pipeline.set_round(1);
    hipGraphNodeParams waiting = {hipGraphNodeTypeExtSemaphoreWait}, signalling = {hipGraphNodeTypeExtSemaphoreSignal};
    waiting.extSemWait = {&pipeline.uploaded.hip, pipeline.waits, 1};
    signalling.extSemSignal = {&pipeline.scaled.hip, pipeline.signals, 1};
    hipGraph_t graph;
    hipGraphNode_t node;
    HIP_OK(hipGraphCreate(&graph, 0));
    HIP_OK(hipGraphAddNode(&node, graph, nullptr, 0, &waiting));
    HIP_OK(hipGraphAddNode(&node, graph, nullptr, 0, &signalling));
    HIP_OK(hipGraphLaunch(instantiated(graph), pipeline.stream));
    pipeline.expect_waiting();
    pipeline.copy(pipeline.buffer, pipeline.staging, {pipeline.scaled, 1}, {pipeline.uploaded, 10});
    finish();
}

CASE(semaphore_arguments) {
    Pipeline pipeline(true, false);
    hipExternalSemaphore_t semaphore, good = pipeline.uploaded.hip, stale = pipeline.scaled.hip, mixed[] = {good, stale};
    hipExternalSemaphoreHandleDesc description = {hipExternalSemaphoreHandleTypeOpaqueFd, {999}};
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalSemaphore(&semaphore, &description));
    description.handle.fd = open("/dev/null", O_RDWR);
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalSemaphore(&semaphore, &description));
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalSemaphore(nullptr, &description));
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalSemaphore(&semaphore, nullptr));
    description.type = hipExternalSemaphoreHandleType(0);
    HIP_GIVES(hipErrorInvalidValue, hipImportExternalSemaphore(&semaphore, &description));
    HIP_OK(hipDestroyExternalSemaphore(stale));
    HIP_GIVES(hipErrorInvalidValue, hipDestroyExternalSemaphore(stale));
    HIP_GIVES(hipErrorInvalidValue, hipDestroyExternalSemaphore(nullptr));

    pipeline.set_round(1);
    HIP_OK(hipStreamDestroy(pipeline.stream));
    HIP_GIVES(hipErrorInvalidValue, hipSignalExternalSemaphoresAsync(&good, pipeline.signals, 1, pipeline.stream));
    HIP_GIVES(hipErrorInvalidValue, hipSignalExternalSemaphoresAsync(mixed, pipeline.signals, 2, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipSignalExternalSemaphoresAsync(nullptr, pipeline.signals, 1, nullptr));
    HIP_GIVES(hipErrorInvalidValue, hipWaitExternalSemaphoresAsync(&good, nullptr, 1, nullptr));
    pipeline.waits[0].flags = 1;
    HIP_GIVES(hipErrorInvalidValue, hipWaitExternalSemaphoresAsync(&good, pipeline.waits, 1, nullptr));
    finish();
    CHECK_EQ(pipeline.value_of(pipeline.uploaded), 0);
}
