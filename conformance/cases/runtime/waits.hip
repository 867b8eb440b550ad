// A launch on an idle device, and each way to learn of its end. Runtimes have a short cut for this.
// also-without: polled_events
#include "../process.h"

// Enough for a runtime to learn the pattern, and to reuse what it keeps for it.
constexpr u32 rounds = 150, count = 4096;

__global__ void add(u32* data, u32 term) { data[global_id()] += term + global_id(); }

// Notes in the second word that it gave up.
__global__ void await(u32* words, u32 turns) {
    while (turns--)
        if (__hip_atomic_load(words, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM)) return;
    words[1] = 1;
}

struct Sums {
    u32 *data, terms = 0, launches = 0;
    hipStream_t stream = new_stream(hipStreamNonBlocking);

    explicit Sums(unsigned flags = hipHostMallocDefault) {
        HIP_OK(hipHostMalloc(&data, count * sizeof(u32), flags));
        memset(data, 0, count * sizeof(u32));
    }
    void launch(hipStream_t on) {
        add<<<count / 256, 256, 0, on>>>(data, ++launches);
        terms += launches;
    }
    void launch() { launch(stream); }
    SLOW void expect() {
        // The last blocks end last.
        for (u32 i = count; i--;) check_element(data[i], terms + launches * i, "data", i);
    }
    void spin() {
        hipError_t status;
        while ((status = hipStreamQuery(stream)) == hipErrorNotReady) sched_yield();
        HIP_OK(status);
        expect();
    }
    // Leaves the runtime expecting that a launch will have nothing behind it.
    void lull() {
        for (u32 round = 0; round < 70; round++) launch(), spin();
    }
};

CASE(results_are_there_when_a_query_or_a_wait_says_so) {
    for (unsigned flags : {u32(hipHostMallocCoherent), hipHostMallocNonCoherent}) {
        Sums sums(flags);
        for (u32 round = 0; round < rounds; round++) sums.launch(), sums.spin();
        for (u32 round = 0; round < rounds; round++) {
            sums.launch();
            HIP_OK(round % 3 ? hipStreamSynchronize(sums.stream) : hipDeviceSynchronize());
            sums.expect();
        }
    }
}

CASE(a_thread_that_sleeps_is_woken) {
    HIP_OK(hipSetDeviceFlags(hipDeviceScheduleBlockingSync));
    Sums sums;
    for (u32 round = 0; round < rounds; round++) {
        sums.launch();
        HIP_OK(hipStreamSynchronize(sums.stream));
        sums.expect();
    }
    HIP_OK(hipSetDeviceFlags(hipDeviceScheduleAuto));
}

CASE(other_work_follows_it) {
    Sums sums;
    hipStream_t other = new_stream(hipStreamNonBlocking);
    hipEvent_t event = new_event(hipEventDisableTiming);
    for (u32 round = 0; round < 12; round++) {
        sums.lull();
        sums.launch();
        hipStream_t follower = round % 3 == 0 ? other : sums.stream;
        if (follower == other) {
            HIP_OK(hipEventRecord(event, sums.stream));
            HIP_OK(hipStreamWaitEvent(other, event, 0));
        }
        if (round % 3 == 2) HIP_OK(hipLaunchHostFunc(follower, [](void* sums) { ((Sums*)sums)->expect(); }, &sums));
        else sums.launch(follower);
        HIP_OK(hipStreamSynchronize(follower));
        sums.expect();
    }
}

CASE(its_end_is_seen_while_a_later_kernel_runs) {
    Sums sums;
    hipStream_t other = new_stream(hipStreamNonBlocking);
    u32* words = coherent<u32>(2);
    // Some seconds' worth.
    u32 turns = on_lavapipe() ? 1u << 31 : 1u << 24;
    for (u32 round = 0; round < 4; round++) {
        sums.lull();
        // The first round only loads the kernel.
        __atomic_store_n(words, round == 0, __ATOMIC_RELEASE);
        sums.launch();
        await<<<1, 1, 0, other>>>(words, turns);
        HIP_OK(hipStreamSynchronize(sums.stream));
        sums.expect();
        __atomic_store_n(words, 1, __ATOMIC_RELEASE);
        finish();
        CHECK_EQ(words[1], 0);
    }
}

// A validation layer checks that nothing is destroyed too early.
CASE(a_reset_follows_it) {
    for (u32 round = 0; round < 3; round++) {
        Sums().lull();
        HIP_OK(hipDeviceReset());
    }
}
