// oracle LIBRARY WAVE LAUNCH...: runs kernels that were built for the host, a fiber to a thread, and writes SEED.out.
//
// A thread stops at each cross-lane operation with its path: the line and turn of each loop and call around it, then
// the operation's line. The lanes of a wave with the least path go on together, which is full reconvergence.
#include <dlfcn.h>

#include <algorithm>
#include <memory>

#include "launch.h"

// Saves the callee-saved registers and changes stacks. swapcontext would make a system call each time.
extern "C" void change_stack(void** from, void* to);
asm(R"(
    .text
change_stack:
    .irp r, rbx, rbp, r12, r13, r14, r15
    push %\r
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp r, r15, r14, r13, r12, rbp, rbx
    pop %\r
    .endr
    ret
)");

namespace {

constexpr size_t STACK_WORDS = 8192, MAX_THREADS = 1024;
enum class State { ready, meeting, at_barrier, ended };

struct Thread {
    unsigned id = 0;
    State state = State::ready;
    void* stack = nullptr;
    std::vector<unsigned> path;
    uint32_t offered = 0, received = 0;
    unsigned source = 0;
    uint64_t ballot = 0;
};

const std::unique_ptr<void*[]> stacks(new void*[STACK_WORDS * MAX_THREADS]);
void (*kernel)(const uint32_t*, void*, uint32_t, uint64_t);
const Launch* launch;
std::vector<uint32_t> input, output;
unsigned wave_size, block;
Thread* current;
void* scheduler;

void pause(State state) {
    current->state = state;
    change_stack(&current->stack, scheduler);
}

void start() {
    kernel(input.data(), output.data(), launch->narrow_argument(), launch->wide_argument());
    pause(State::ended);
}

void meet(unsigned line, uint32_t value, unsigned source) {
    current->offered = value;
    current->source = source;
    current->path.push_back(line);
    pause(State::meeting);
    current->path.pop_back();
}

// Completes the wave's earliest cross-lane operation, if it has one.
bool exchange(Thread* lanes, unsigned count) {
    const Thread* first = nullptr;
    for (unsigned i = 0; i < count; i++)
        if (lanes[i].state == State::meeting && (!first || lanes[i].path < first->path)) first = &lanes[i];
    if (!first) return false;
    uint64_t active = 0, ballot = 0;
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i].state != State::meeting || lanes[i].path != first->path) continue;
        active |= 1ull << i;
        ballot |= uint64_t(lanes[i].offered != 0) << i;
    }
    for (unsigned i = 0; i < count; i++) {
        if (!(active >> i & 1)) continue;
        const unsigned source = lanes[i].source;
        lanes[i].received = source >= 64 ? first->offered : active >> source & 1 ? lanes[source].offered : 0;
        lanes[i].ballot = ballot;
        lanes[i].state = State::ready;
    }
    return true;
}

void run_block(bool backwards) {
    std::vector<Thread> threads(launch->threads());
    for (unsigned i = 0; i < threads.size(); i++) {
        void** top = &stacks[(i + 1) * STACK_WORDS];
        top[-2] = reinterpret_cast<void*>(start);
        threads[i].id = i;
        threads[i].stack = top - 8;
    }
    const auto ordered = [&](unsigned i, unsigned count) { return backwards ? count - 1 - i : i; };
    const unsigned waves = (threads.size() + wave_size - 1) / wave_size;
    for (const Thread* waiting = threads.data(); waiting;) {
        for (unsigned wave = 0; wave < waves; wave++) {
            const unsigned base = ordered(wave, waves) * wave_size;
            const unsigned count = std::min<unsigned>(wave_size, threads.size() - base);
            do {
                for (unsigned lane = 0; lane < count; lane++) {
                    current = &threads[base + ordered(lane, count)];
                    if (current->state == State::ready) change_stack(&scheduler, current->stack);
                }
            } while (exchange(&threads[base], count));
        }
        waiting = nullptr;
        for (Thread& thread : threads) {
            if (thread.state != State::at_barrier) continue;
            if (waiting && waiting->path != thread.path) fail(launch->name() + " has a divergent barrier");
            waiting = &thread;
            thread.state = State::ready;
        }
    }
}

std::vector<uint32_t> run_grid(bool backwards) {
    output = launch->initial_output();
    for (unsigned i = 0; i < launch->blocks; i++) {
        block = backwards ? launch->blocks - 1 - i : i;
        run_block(backwards);
    }
    return output;
}

}  // namespace

// What kernel.h calls.
extern "C" {
unsigned host_thread() { return current->id; }
unsigned host_block() { return block; }
unsigned host_wave_size() { return wave_size; }
void host_enter(unsigned line) { current->path.insert(current->path.end(), {line, 0}); }
void host_turn() { current->path.back()++; }
void host_leave() { current->path.resize(current->path.size() - 2); }

uint64_t host_ballot(unsigned line, bool vote) {
    meet(line, vote, 0);
    return current->ballot;
}

// A source of 64 or more means the first active lane.
uint32_t host_read(unsigned line, uint32_t value, unsigned source) {
    meet(line, value, source);
    return current->received;
}

void host_barrier(unsigned line) {
    current->path.push_back(line);
    pause(State::at_barrier);
    current->path.pop_back();
}
}

int main(int argc, char** argv) {
    if (argc < 4) fail("usage: oracle LIBRARY WAVE LAUNCH...");
    void* library = dlopen(argv[1], RTLD_NOW);
    if (!library) fail(dlerror());
    wave_size = atoi(argv[2]);
    for (int i = 3; i < argc; i++) {
        const Launch each(argv[i]);
        launch = &each;
        kernel = reinterpret_cast<decltype(kernel)>(dlsym(library, each.name().c_str()));
        if (!kernel || each.threads() > MAX_THREADS) fail("cannot launch " + each.name());
        // Names the kernel, should the sanitizer trap.
        fprintf(stderr, "%s\n", each.name().c_str());
        input = each.input();
        const std::vector<uint32_t> forwards = run_grid(false);
        if (forwards != run_grid(true)) fail(each.name() + " has a race");
        each.save(forwards);
    }
}
