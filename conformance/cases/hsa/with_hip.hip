// HIP and HSA in one process, with the same devices and pointers.
// links: hsa-runtime64
// module: with_hip.module.hip
// slow: prints
#include "../services/capture.h"

#include "agents.h"

#pragma clang optimize on

__global__ void triple(u32* words) { words[global_id()] *= 3; }

CASE(pointers_are_shared) {
    start();
    hipDeviceProp_t properties;
    char name[64];
    HIP_OK(hipGetDeviceProperties(&properties, 0));
    OK(hsa_agent_get_info(gpu, HSA_AGENT_INFO_NAME, name));
    CHECK(!strcmp(name, properties.gcnArchName));

    u32 *of_hip, *of_hsa = allocate(device_pool, 128);
    HIP_OK(hipMalloc(&of_hip, 512));
    hsa_amd_pointer_info_t info = {sizeof info};
    hipPointerAttribute_t attributes;
    OK(hsa_amd_pointer_info(of_hip + 1, &info, nullptr, nullptr, nullptr));
    HIP_OK(hipPointerGetAttributes(&attributes, of_hsa));
    CHECK(info.agentBaseAddress == of_hip && info.agentOwner.handle == gpu.handle && attributes.type == hipMemoryTypeDevice);

    // The module is a bundle of HIP code. Its hidden arguments come from the packet, and its constructor is not run.
    hsa_executable_t code = load_into(new_executable());
    for (u32* words : {of_hip, of_hsa}) {
        OK(hsa_amd_memory_fill(words, 1, 128));
        RUN(new_queue(), DISPATCH(code, "add", 128, words, 4, 0));
        triple<<<2, 64>>>(words);
        finish();
        CHECK_EQ(word_at(words + 127), 3 * 2005);
    }

    static bool freed;
    OK(hsa_amd_register_deallocation_callback(of_hsa, [](void*, void*) { freed = true; }, nullptr));
    HIP_OK(hipFree(of_hsa));
    CHECK(freed);
    OK(hsa_shut_down());
    u32 word;
    HIP_OK(hipMemcpy(&word, of_hip, 4, hipMemcpyDeviceToHost));
    CHECK_EQ(word, 3 * 2005);
}

CASE(a_reset_frees_code) {
    start();
    hsa_kernel_dispatch_packet_t stale = DISPATCH(load_into(new_executable()), "add", 64, nullptr, 0, 0);
    u64 arguments[2] = {};
    stale.kernarg_address = arguments;
    HIP_OK(hipDeviceReset());
    CHECK(run(new_queue(), stale) < 0);
    u32* words = allocate(device_pool, 64);
    RUN(new_queue(), DISPATCH(load_into(new_executable()), "add", 64, words, 4, 0));
    CHECK_EQ(word_at(words), 1004);
}

CASE(a_packets_kernel_prints) {
    start();
    hsa_kernel_dispatch_packet_t packet = DISPATCH(load_into(new_executable()), "greet", 1, 42, 0, 0);
    check_text(printed_by([&] { RUN(new_queue(), packet); }), "packet 42\n");
}
