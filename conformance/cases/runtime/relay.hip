// One value is passed through many streams at random. Any step out of order changes the result.
#include "../check.h"

__global__ void advance(u32* value, u32 step) { *value = mix(*value + step); }

static u32* value;

static void relay(u32 seed) {
    constexpr u32 count = 12, steps = 3000;
    hipStream_t streams[count] = {nullptr};
    for (u32 i = 1; i < count; i++) streams[i] = new_stream(i % 2 ? hipStreamDefault : hipStreamNonBlocking);
    hipEvent_t events[] = {new_event(), new_event(hipEventDisableTiming)};
    Buffer<u32> spare(1);
    HIP_OK(hipHostMalloc(&value, sizeof *value));
    u32 wanted = *value = seed, current = 0;
    for (u32 step = 0; step < steps; step++) {
        u32 choice = mix(seed * steps + step), next = choice / 64 % count;
        if (choice / 4096 % 4 == 0) {
            // The null stream and the blocking ones need no event between them.
            if (!((current == 0 && next % 2) || (next == 0 && current % 2))) {
                HIP_OK(hipEventRecord(events[step % 2], streams[current]));
                HIP_OK(hipStreamWaitEvent(streams[next], events[step % 2], 0));
            }
            current = next;
        }
        hipStream_t stream = streams[current];
        if (choice % 64 == 2) {
            HIP_OK(hipLaunchHostFunc(stream, [](void*) { *value = ~*value; }, nullptr));
            wanted = ~wanted;
        } else if (choice % 8 == 3) {
            HIP_OK(hipMemcpyAsync(spare.dev, value, 4, hipMemcpyHostToDevice, stream));
            advance<<<1, 1, 0, stream>>>(spare.dev, step);
            HIP_OK(hipMemcpyAsync(value, spare.dev, 4, hipMemcpyDeviceToHost, stream));
            wanted = mix(wanted + step);
        } else {
            advance<<<1, 1, 0, stream>>>(value, step);
            wanted = mix(wanted + step);
        }
        if (choice % 256 == 4) {
            HIP_OK(hipStreamSynchronize(stream));
            CHECK_EQ(*value, wanted);
        }
    }
    finish();
    CHECK_EQ(*value, wanted);
}

CASE(through_events_and_the_null_stream) {
    for (u32 seed = 1; seed <= 3; seed++) relay(seed);
}

CASE(through_a_thousand_held_streams) {
    Buffer<u32> result(1, zero);
    hipEvent_t event = new_event(hipEventDisableTiming);
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    Gate gate(stream);
    u32 wanted = 0;
    for (u32 step = 0; step < 1000; step++) {
        advance<<<1, 1, 0, stream>>>(result.dev, step);
        wanted = mix(wanted + step);
        HIP_OK(hipEventRecord(event, stream));
        stream = new_stream(hipStreamNonBlocking);
        HIP_OK(hipStreamWaitEvent(stream, event, 0));
    }
    gate.open();
    result.expect("result", [&](u32) { return wanted; });
}
