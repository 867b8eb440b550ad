// The order of work within streams and between them, events, and host functions.
// No case uses more than four streams while one is blocked: AMD's runtime shares four hardware queues.
// variants: -O3 | -O3 -fgpu-default-stream=per-thread
#include "../check.h"

struct Entries {
    u32 count;
    char text[60];
};

__global__ void append(Entries* entries, char letter) { entries->text[entries->count++] = letter; }

// The letters of the kernels that have run, in order.
struct Log {
    Entries* entries = coherent<Entries>(1);

    // The first launch loads the code, which may wait for every stream.
    Log() {
        add('-', nullptr);
        finish();
        *entries = {};
    }
    void add(char letter, hipStream_t stream) {
        append<<<1, 1, 0, stream>>>(entries, letter);
        HIP_OK(hipGetLastError());
    }
    SLOW void expect(const char* wanted) {
        if (strcmp(entries->text, wanted)) fail("the log holds \"%s\", wanted \"%s\"", entries->text, wanted);
    }
    // Gives work that is wrongly free to run the time to do so.
    void expect_still(const char* wanted) {
        sleep_ms(50);
        expect(wanted);
    }
};

CASE(flags_and_priorities) {
    for (unsigned flags : {hipStreamDefault, hipStreamNonBlocking}) {
        int least = 0, greatest = 0, priority = 99;
        unsigned got = 99;
        hipStream_t stream;
        HIP_OK(hipDeviceGetStreamPriorityRange(&least, &greatest));
        CHECK(greatest <= least);
        HIP_OK(hipStreamCreateWithPriority(&stream, flags, greatest));
        HIP_OK(hipStreamGetFlags(stream, &got));
        HIP_OK(hipStreamGetPriority(stream, &priority));
        CHECK_EQ(got, flags);
        CHECK_EQ(priority, greatest);
        HIP_OK(hipStreamQuery(stream));
        HIP_OK(hipStreamDestroy(stream));
    }
    hipStream_t stream;
    HIP_GIVES(hipErrorInvalidValue, hipStreamCreateWithFlags(&stream, 0x80));
}

__global__ void step(u32* data, u32 by) { data[threadIdx.x] = data[threadIdx.x] * 3 + by; }

CASE(long_run_of_mixed_work_keeps_its_order) {
    for (hipStream_t stream : {hipStream_t(nullptr), new_stream(hipStreamNonBlocking)}) {
        Buffer<u32> a(64, mix), b(64);
        u32* pinned = coherent<u32>(64);
        for (u32 round = 0; round < 150; round++) {
            step<<<1, 64, 0, stream>>>(a.dev, round);
            HIP_OK(hipMemcpyAsync(b.dev, a.dev, 256, hipMemcpyDeviceToDevice, stream));
            HIP_OK(hipMemsetAsync(a.dev, 0, 256, stream));
            HIP_OK(hipMemcpyAsync(pinned, b.dev, 256, hipMemcpyDeviceToHost, stream));
            if (round % 10 == 0) HIP_OK(hipLaunchHostFunc(stream, [](void* words) { *(u32*)words ^= 0xff; }, pinned));
            HIP_OK(hipMemcpyAsync(a.dev, pinned, 256, hipMemcpyHostToDevice, stream));
        }
        a.expect("a", [](u32 i) {
            u32 value = mix(i);
            for (u32 round = 0; round < 150; round++) value = (value * 3 + round) ^ (i == 0 && round % 10 == 0 ? 0xff : 0);
            return value;
        });
    }
}

CASE(blocked_stream_does_not_block_others) {
    Log log;
    hipStream_t blocked = new_stream(), running = new_stream();
    Gate gate(blocked);
    log.add('b', blocked);
    log.add('a', running);
    HIP_OK(hipStreamSynchronize(running));
    HIP_GIVES(hipErrorNotReady, hipStreamQuery(blocked));
    log.expect_still("a");
    gate.open();
    HIP_OK(hipStreamSynchronize(blocked));
    HIP_OK(hipStreamQuery(blocked));
    log.expect("ab");
}

// Blocks `first`, puts a letter in each stream, and checks whether `second` had to wait.
static void check_waiting(hipStream_t first, hipStream_t second, bool waits) {
    Log log;
    Gate gate(first);
    log.add('1', first);
    log.add('2', second);
    if (!waits) HIP_OK(hipStreamSynchronize(second));
    log.expect_still(waits ? "" : "2");
    gate.open();
    finish();
    log.expect(waits ? "12" : "21");
}

#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
constexpr bool legacy = false;
#else
constexpr bool legacy = true;
#endif

CASE(default_stream_and_blocking_streams) {
    hipStream_t stream = new_stream();
    check_waiting(stream, nullptr, legacy);
    check_waiting(nullptr, stream, legacy);
}

CASE(default_stream_and_non_blocking_streams) {
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    check_waiting(stream, nullptr, false);
    check_waiting(nullptr, stream, false);
}

// They are one stream, or else the per-thread stream is a blocking one.
CASE(default_stream_and_per_thread_stream) {
    check_waiting(hipStreamPerThread, nullptr, true);
    check_waiting(nullptr, hipStreamPerThread, true);
}

CASE(each_thread_has_its_own_stream) {
    static Log log;
    static const hipStream_t own = legacy ? hipStreamPerThread : nullptr;
    Gate gate(own);
    log.add('m', own);
    on_threads<1>([](u32) {
        log.add('t', own);
        HIP_OK(hipStreamSynchronize(own));
    });
    log.expect_still("t");
    gate.open();
    HIP_OK(hipStreamSynchronize(own));
    log.expect("tm");
}

CASE(synchronous_copy_waits_for_its_stream) {
    Buffer<u32> data(64, mix);
    hipStream_t stream = legacy ? new_stream() : nullptr;
    HIP_OK(hipLaunchHostFunc(stream, [](void*) { sleep_ms(50); }, nullptr));
    step<<<1, 64, 0, stream>>>(data.dev, 5);
    HIP_OK(hipMemcpy(data.host, data.dev, data.bytes(), hipMemcpyDeviceToHost));
    for (u32 i = 0; i < 64; i++) check_element(data[i], mix(i) * 3 + 5, "data", i);
}

CASE(work_goes_on_with_no_further_call) {
    Log log;
    hipStream_t stream = new_stream();
    Gate gate(stream);
    for (char letter = 'a'; letter <= 'z'; letter++) log.add(letter, stream);
    gate.open();
    volatile char* last = &log.entries->text[25];
    for (double start = now_ms(); !*last && now_ms() - start < 20000;) sleep_ms(1);
    CHECK_EQ(*last, 'z');
    finish();
}

CASE(destroying_a_stream_lets_its_work_finish) {
    Log log;
    hipStream_t stream = new_stream(hipStreamNonBlocking);
    HIP_OK(hipLaunchHostFunc(stream, [](void*) { sleep_ms(50); }, nullptr));
    log.add('a', stream);
    HIP_OK(hipStreamDestroy(stream));
    finish();
    log.expect("a");
}

CASE(callbacks_run_once_and_in_order) {
    static Log log;
    static hipStream_t stream = new_stream();
    auto callback = [](hipStream_t from, hipError_t status, void* letter) {
        CHECK_EQ(from, stream);
        CHECK_EQ(status, hipSuccess);
        sleep_ms(10);
        log.entries->text[log.entries->count++] = *(char*)letter;
    };
    log.add('a', stream);
    HIP_OK(hipStreamAddCallback(stream, callback, (void*)"b", 0));
    HIP_OK(hipStreamAddCallback(stream, callback, (void*)"c", 0));
    log.add('d', stream);
    HIP_OK(hipStreamAddCallback(stream, callback, (void*)"e", 0));
    HIP_OK(hipStreamSynchronize(stream));
    log.expect("abcde");
    HIP_GIVES(hipErrorInvalidValue, hipStreamAddCallback(stream, callback, nullptr, 1));
    HIP_GIVES(hipErrorInvalidValue, hipLaunchHostFunc(stream, nullptr, nullptr));
}

CASE(event_orders_two_streams) {
    Log log;
    hipStream_t first = new_stream(hipStreamNonBlocking), second = new_stream(hipStreamNonBlocking);
    hipEvent_t event = new_event(hipEventDisableTiming);
    // An event that was never recorded is complete.
    HIP_OK(hipEventQuery(event));
    HIP_OK(hipStreamWaitEvent(second, event, 0));
    log.add('a', second);
    HIP_OK(hipStreamSynchronize(second));

    Gate gate(first);
    log.add('b', first);
    HIP_OK(hipEventRecord(event, first));
    HIP_OK(hipStreamWaitEvent(second, event, 0));
    log.add('c', second);
    HIP_GIVES(hipErrorNotReady, hipEventQuery(event));
    log.expect_still("a");
    gate.open();
    HIP_OK(hipEventSynchronize(event));
    CHECK_EQ(log.entries->text[1], 'b');
    HIP_OK(hipEventQuery(event));
    HIP_OK(hipStreamSynchronize(second));
    log.expect("abc");
    HIP_OK(hipEventDestroy(event));
}

// A wait is for the record that came before it, whatever happens to the event afterwards.
CASE(wait_outlives_a_new_record_and_the_event) {
    Log log;
    hipStream_t first = new_stream(), second = new_stream(), idle = new_stream();
    hipEvent_t event = new_event();
    Gate gate(first);
    log.add('a', first);
    HIP_OK(hipEventRecord(event, first));
    HIP_OK(hipStreamWaitEvent(second, event, 0));
    log.add('b', second);
    HIP_OK(hipEventRecord(event, idle));
    HIP_OK(hipEventSynchronize(event));
    HIP_OK(hipEventDestroy(event));
    log.expect_still("");
    gate.open();
    finish();
    log.expect("ab");
}

// Only bounds that hold however slow the machine is: the stream's time lies within the host's.
CASE(events_hold_the_time_at_which_the_stream_reached_them) {
    Log log;
    hipStream_t stream = new_stream();
    hipEvent_t start = new_event(), middle = new_event(hipEventBlockingSync), end = new_event();
    float first = -1, second = -1, whole = -1;
    double before = now_ms();
    HIP_OK(hipEventRecord(start, stream));
    HIP_OK(hipEventSynchronize(start));
    Gate gate(stream);
    HIP_OK(hipEventRecord(middle, stream));
    log.add('a', stream);
    HIP_OK(hipEventRecord(end, stream));
    HIP_GIVES(hipErrorNotReady, hipEventElapsedTime(&whole, start, end));
    sleep_ms(60);
    gate.open();
    HIP_OK(hipEventSynchronize(end));
    double on_host = now_ms() - before;
    sleep_ms(30);
    HIP_OK(hipEventElapsedTime(&first, start, middle));
    HIP_OK(hipEventElapsedTime(&second, middle, end));
    HIP_OK(hipEventElapsedTime(&whole, start, end));
    if (!(first >= 55 && second > 0 && fabsf(first + second - whole) < 0.01f && whole <= on_host * 1.05))
        fail("%g ms + %g ms = %g ms, in %g ms on the host", first, second, whole, on_host);
}

CASE(events_without_a_time) {
    hipEvent_t timed = new_event(), untimed = new_event(hipEventDisableTiming), unrecorded = new_event(), event;
    float ms = -1;
    HIP_OK(hipEventRecord(timed, nullptr));
    HIP_OK(hipEventRecord(untimed, nullptr));
    finish();
    HIP_OK(hipEventElapsedTime(&ms, timed, timed));
    CHECK_EQ(ms, 0.0f);
    HIP_GIVES(hipErrorInvalidHandle, hipEventElapsedTime(&ms, timed, untimed));
    HIP_GIVES(hipErrorInvalidHandle, hipEventElapsedTime(&ms, unrecorded, timed));
    HIP_GIVES(hipErrorInvalidValue, hipEventCreateWithFlags(&event, 0x100));
}
