// Words of memory that streams write and wait for, and the attributes of streams.
// devices: 2
// also-without: host_addresses
#include "../devices.h"
#include "../hip7.h"

SLOW static void expect_held(hipStream_t stream) {
    sleep_ms(5);
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(stream));
}

SLOW static u64 read_word(const u64* word) {
    u64 value = 0;
    HIP_OK(hipMemcpy(&value, word, sizeof value, hipMemcpyDefault));
    return value;
}

CASE(each_comparison_in_each_kind_of_memory) {
    struct { unsigned flags; u64 value, mask, fails, passes; } const rows[] = {
        {hipStreamWaitValueGte, 0x7fff0001, ~0ull, 0x7fff0000, 0x80000000},
        {hipStreamWaitValueGte, 4, 0xf, 0xf3, 4},
        {hipStreamWaitValueEq, 1, 0xffff, 0x0fff0000, 0x0fff0001},
        {hipStreamWaitValueAnd, 0xf4a, 0xff, 0xf35, 2},
        {hipStreamWaitValueNor, 0x7aaaaaaa, 0xffffffff, 0x85555555, 0x9aaaaaaa},
    };
    u64 *device, *pinned, *signal, *registered = zeroed<u64>(1);
    HIP_OK(hipMalloc(&device, 8));
    HIP_OK(hipHostMalloc(&pinned, 8));
    HIP_OK(hipExtMallocWithFlags((void**)&signal, 8, hipMallocSignalMemory));
    HIP_OK(hipHostRegister(registered, 8, 0));
    CHECK_EQ(attribute(hipDeviceAttributeCanUseStreamWaitValue), 1);
    hipStream_t waiter = new_stream(), writer = new_stream();
    for (u64* word : {device, pinned, signal, registered}) {
        for (auto& row : rows) {
            // The 32-bit forms must leave alone the word beside theirs, and the 64-bit ones must see their high half.
            HIP_OK(hipStreamWriteValue64(waiter, word, row.fails | 0xabcdull << 32, 0));
            HIP_OK(hipStreamSynchronize(waiter));
            HIP_OK(hipStreamWaitValue32(waiter, word, row.value, row.flags, row.mask));
            expect_held(waiter);
            HIP_OK(hipStreamWriteValue32(writer, word, row.passes, 0));
            CHECK_EQ(read_word(word), row.passes | 0xabcdull << 32);

            HIP_OK(hipStreamWriteValue64(waiter, word, row.fails << 32, 0));
            HIP_OK(hipStreamSynchronize(waiter));
            HIP_OK(hipStreamWaitValue64(waiter, word, row.value << 32, row.flags, row.mask << 32));
            expect_held(waiter);
            if (word == device) HIP_OK(hipStreamWriteValue64(writer, word, row.passes << 32, 0));
            else __atomic_store_n(word, row.passes << 32, __ATOMIC_RELEASE);
            finish();
        }
    }
}

CASE(waiting_streams_hold_up_nothing_else) {
    Buffer<u32> data(N, zero), flag(N, zero);
    u32 calls = 0, ones[N];
    for (u32& one : ones) one = 1;
    hipStream_t waiters[12], other = new_stream();
    for (hipStream_t& waiter : waiters) {
        waiter = new_stream();
        HIP_OK(hipStreamWaitValue32(waiter, flag.dev, 9, hipStreamWaitValueEq));
    }
    HIP_OK(hipMemcpyAsync(data.dev, ones, BYTES, hipMemcpyHostToDevice, waiters[0]));
    launch_step(waiters[0], data.dev, 2);
    HIP_OK(hipLaunchHostFunc(other, count_call, &calls));
    HIP_OK(hipMemsetD32Async(data.dev, 8, N, other));
    HIP_OK(hipStreamSynchronize(other));
    CHECK_EQ(calls, 1);
    expect_held(waiters[0]);
    launch_step(other, flag.dev, 9);
    data.expect("data", all(12));
}

CASE(a_word_on_another_device) {
    need_devices(2);
    Buffer<u64> words(2, zero);
    hipStream_t here = new_stream(), there = (OnDevice(1), new_stream());
    HIP_OK(hipStreamWaitValue64(there, words.dev, 5, hipStreamWaitValueEq));
    HIP_OK(hipStreamWriteValue64(there, words.dev + 1, 6, 0));
    expect_held(there);
    HIP_OK(hipStreamWriteValue64(here, words.dev, 5, 0));
    HIP_OK(hipStreamSynchronize(there));
    words.expect("words", [](u32 i) { return 5 + i; });
}

CASE(bad_words_change_nothing) {
    Buffer<u32> words(2, zero);
    u32 pageable = 0;
    hipStream_t stream = new_stream();
    HIP_GIVES(hipErrorInvalidValue, hipStreamWriteValue32(stream, nullptr, 1, 0));
    HIP_GIVES(hipErrorInvalidValue, hipStreamWriteValue32(stream, &pageable, 1, 0));
    HIP_GIVES(hipErrorInvalidValue, hipStreamWriteValue64(stream, words.dev + 1, 1, 0));
    HIP_GIVES(hipErrorInvalidValue, hipStreamWaitValue32(stream, words.dev, 1, 4));
    HIP_GIVES(hipErrorContextIsDestroyed, hipStreamWriteValue32((hipStream_t)0xffff, words.dev, 1, 0));
    MemOp operations[] = {{write_value_32, words.dev, 1}, {write_value_32, &pageable, 1}};
    auto batch = later(hipStreamBatchMemOp);
    HIP_GIVES(hipErrorInvalidValue, batch(stream, 2, operations, 0));
    operations[1] = {flush_remote_writes, words.dev, 1};
    HIP_GIVES(hipErrorInvalidValue, batch(stream, 2, operations, 0));
    HIP_GIVES(hipErrorInvalidValue, batch(stream, 0, operations, 0));
    HIP_GIVES(hipErrorInvalidValue, batch(stream, 1, operations, 1));
    words.expect("words", zero);
}

CASE(two_batches_take_turns) {
    Buffer<u64> words(3, zero);
    MemOp first[] = {{wait_value_32, words.dev, 1, hipStreamWaitValueEq}, {write_value_64, words.dev + 1, 2ull << 32}};
    MemOp second[] = {{write_value_32, words.dev, 1}, {wait_value_64, words.dev + 1, 1ull << 32}, {write_value_32, words.dev + 2, 3}};
    hipStream_t one = new_stream(), other = new_stream();
    HIP_OK(later(hipStreamBatchMemOp)(one, 2, first, 0));
    expect_held(one);
    HIP_OK(later(hipStreamBatchMemOp)(other, 3, second, 0));
    words.expect("words", [](u32 i) { return i == 1 ? 2ull << 32 : i + 1; });
}

CASE(a_waiting_node_holds_up_only_its_dependents) {
    Buffer<u32> data(N, zero), flags(2, zero);
    hipCtx_t context = nullptr;
    auto add = [&](hipGraph_t graph, MemOp operation, std::initializer_list<hipGraphNode_t> after) {
        hipGraphNode_t node;
        BatchParams params = {context, 1, &operation};
        HIP_OK(later(hipGraphAddBatchMemOpNode)(&node, graph, after.begin(), after.size(), &params));
        return node;
    };
    // Two branches, one of them a child graph, release each other in turn.
    hipGraph_t graph = new_graph(), child = new_graph();
    hipGraphNode_t node = add(graph, {wait_value_32, flags.dev + 1, 1}, {});
    add(graph, {write_value_32, flags.dev + 1, 0}, {add_step(graph, data.dev, 3, {node})});
    node = add_step(child, data.dev, 2, {add(child, {wait_value_32, flags.dev, 1}, {})});
    add(child, {write_value_32, flags.dev + 1, 1}, {add(child, {write_value_32, flags.dev, 0}, {node})});
    HIP_OK(hipGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
    add(graph, {write_value_32, flags.dev, 1}, {add_step(graph, data.dev, 1)});
    hipGraphExec_t exec = instantiate(graph);
    hipStream_t stream = new_stream();
    launch_step(stream, data.dev, 9);
    HIP_OK(hipGraphLaunch(exec, stream));
    HIP_OK(hipGraphLaunch(exec, stream));
    launch_step(stream, data.dev, 8);
    data.expect("data", all(91231238));
}

CASE(a_captured_batch_can_be_read_and_changed) {
    Buffer<u64> word(1, zero);
    hipStream_t stream = new_stream();
    HIP_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_OK(hipStreamWriteValue64(stream, word.dev, 5, 0));
    hipGraph_t graph = end_capture(stream);
    hipGraphNode_t node;
    size_t count = 1;
    HIP_OK(hipGraphGetNodes(graph, &node, &count));
    CHECK_EQ(type_of(node), node_type_batch);
    hipGraphExec_t exec = instantiate(graph);
    word.expect("word", zero);

    BatchParams params = {};
    HIP_OK(later(hipGraphBatchMemOpNodeGetParams)(node, &params));
    MemOp one = params.operations[0];
    CHECK(params.count == 1 && one.operation == write_value_64 && one.address == word.dev && one.value == 5);
    params.operations = &one;
    one.value = 6;
    HIP_OK(later(hipGraphBatchMemOpNodeSetParams)(node, &params));
    run(exec);
    CHECK_EQ(read_word(word.dev), 5);
    run(graph);
    CHECK_EQ(read_word(word.dev), 6);
    one.value = 7;
    HIP_OK(later(hipGraphExecBatchMemOpNodeSetParams)(exec, node, &params));
    run(exec);
    CHECK_EQ(read_word(word.dev), 7);
    HIP_GIVES(hipErrorInvalidValue, later(hipGraphBatchMemOpNodeGetParams)(add_step(graph, nullptr, 0), &params));
}

CASE(masks_of_compute_units) {
    u32 units = attribute(hipDeviceAttributeMultiprocessorCount), every = units >= 32 ? ~0u : (1u << units) - 1;
    auto first_word = [](hipStream_t stream) {
        u32 mask[32];
        HIP_OK(hipExtStreamGetCUMask(stream, 32, mask));
        return mask[0];
    };
    CHECK_EQ(first_word(nullptr), every);
    Buffer<u32> data(N, zero);
    hipStream_t stream;
    for (u32 mask : {1u, 0u, ~0u}) {
        HIP_OK(hipExtStreamCreateWithCUMask(&stream, 1, &mask));
        CHECK_EQ(first_word(stream), mask == 1 ? 1 : every);
        launch_step(stream, data.dev, 4);
        finish();
    }
    data.expect("data", all(444));
    HIP_GIVES(hipErrorInvalidValue, hipExtStreamCreateWithCUMask(&stream, 0, &every));
    HIP_GIVES(hipErrorInvalidValue, hipExtStreamGetCUMask(stream, 0, &every));
}

CASE(ids_and_attributes_of_streams) {
    auto id = [](hipStream_t stream) {
        u64 id = 0;
        HIP_OK(later(hipStreamGetId)(stream, &id));
        return id;
    };
    hipStream_t stream;
    HIP_OK(hipStreamCreateWithPriority(&stream, 0, -1));
    u64 first = id(stream);
    CHECK(id(stream) == first && id(nullptr) != first && id(nullptr) == id(hipStreamLegacy) && id(nullptr) != id(hipStreamPerThread));
    auto get = [&](int which) {
        int value[16] = {99};
        HIP_OK(later(hipStreamGetAttribute)(stream, which, value));
        return value[0];
    };
    CHECK(get(hipLaunchAttributePriority) == -1 && get(attribute_policy) == policy_auto);
    int policy[16] = {policy_yield}, bad[16] = {9};
    auto set = later(hipStreamSetAttribute);
    HIP_OK(set(stream, attribute_policy, policy));
    HIP_GIVES(hipErrorInvalidValue, set(stream, attribute_policy, bad));
    HIP_GIVES(hipErrorInvalidValue, set(stream, hipLaunchAttributeCooperative, policy));
    CHECK_EQ(get(attribute_policy), policy_yield);
    HIP_OK(hipStreamDestroy(stream));
    HIP_GIVES(hipErrorInvalidHandle, set(stream, attribute_policy, policy));
    CHECK(id(new_stream()) != first);
}
