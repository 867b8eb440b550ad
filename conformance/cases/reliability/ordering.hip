// Seeded random programs of streams, events, host functions, pools and graphs, against a model of HIP's rules.
//
// Each operation sets a cell of its own, copies all cells as it finds them, or does both. So what each has seen shows
// the order in which they ran. Gates hold streams back: a dependency that is missing lets work pass a closed gate, and
// one too many makes the host wait for it. CHECK_SEEDS=FIRST-LAST chooses other programs.
// needs: vulkan-headers
// library: queues.module.hip
#include "../graph/graph.h"
#include "../process.h"

constexpr u32 CELLS = 192, STREAMS = 7, EVENTS = 4, GRAPHS = 2, GATES = 6, BLOCKS = 8, NODES = 6;
constexpr u32 PINNED = 1, DEVICE = 2, EITHER = 3;

struct Set {
    u64 words[CELLS / 64] = {};

    bool has(u32 i) const { return words[i / 64] >> i % 64 & 1; }
    void add(u32 i) { words[i / 64] |= 1ull << i % 64; }
    void add(const Set& other) {
        for (u32 i = 0; i < CELLS / 64; i++) words[i] |= other.words[i];
    }
};

// What must have ended before some point, and what a runtime may make it wait for.
struct Past {
    Set must, may;

    void add(const Past& other) { must.add(other.must), may.add(other.may); }
};

// All in pinned memory. `seen` has a row of the pinned cells and one of the device's.
struct Board {
    u32 cells[CELLS], seen[CELLS][2][CELLS], tags[CELLS], gates[GATES], sink;
}* board;
u32* device_cells;

// It takes a block of a pool by tagging it, or notes the tag of the one that it gives up.
__global__ void visit(Board* board, u32* cells, u32 id, u32 delay, u32* taken, const u32* given) {
    u32 i = threadIdx.x, state = id;
    board->seen[id][0][i] = board->cells[i];
    board->seen[id][1][i] = cells[i];
    __syncthreads();
    if (i != 0) return;
    if (taken) *taken = id;
    for (u32 turn = 0; turn < delay; turn++) state = mix(state);
    if (state == 0) board->sink = 1;
    if (given) board->tags[id] = *given;
    board->cells[id]++, cells[id]++;
}

static void visit_on_host(void* cell) {
    u32 id = (u32*)cell - board->cells;
    for (u32 i = 0; i < CELLS; i++) board->seen[id][0][i] = __atomic_load_n(&board->cells[i], __ATOMIC_ACQUIRE);
    __atomic_add_fetch((u32*)cell, 1, __ATOMIC_RELEASE);
}

static void wait_at_gate(void* gate) {
    while (!__atomic_load_n((u32*)gate, __ATOMIC_ACQUIRE)) usleep(100);
}

struct Dice {
    u32 state;
    u32 operator()(u32 sides) { return mix(state++) % sides; }
};

struct Program {
    enum Kind { Kernel, Function, Fill, Copy };
    enum Role { Null, Blocking, NonBlocking };

    u32 seed;
    Dice roll;
    // An operation's number is that of its cell.
    struct {
        const char* name;
        u32 reads, writes, tag;
        Set before;
    } operations[CELLS] = {};
    u32 count = 0;
    struct {
        hipStream_t handle;
        Role role;
        Past past;
    } streams[STREAMS] = {};
    struct {
        hipEvent_t handle;
        Past past;
    } events[EVENTS] = {};
    struct {
        hipGraphExec_t handle;
        Past past;
    } graphs[GRAPHS] = {};
    struct {
        u32* memory;
        u32 taker;
    } blocks[BLOCKS] = {};
    u32 gates[GATES], gate_count = 0;
    // What the host knows to have ended, and what destroyed blocking streams have left behind.
    Set known, orphans;
    // The program as text.
    char* text;
    size_t length;
    FILE* listing = open_memstream(&text, &length);

#pragma clang optimize off

    explicit Program(u32 seed) : seed(seed), roll{mix(seed)} {
        memset(board, 0, sizeof *board);
        HIP_OK(hipMemset(device_cells, 0, sizeof board->cells));
        finish();
        streams[1] = {hipStreamPerThread, Blocking};
        for (u32 s = 2; s < STREAMS; s++) create_stream(s);
        for (auto& event : events) event.handle = new_event(roll(2) ? hipEventDisableTiming : hipEventDefault);
        while (count + NODES + 1 < CELLS) act(roll(STREAMS));
        for (u32& gate : board->gates) __atomic_store_n(&gate, 1, __ATOMIC_RELEASE);
        finish();
        fclose(listing);
        verify();
        free(text);
        for (u32 s = 2; s < STREAMS; s++) HIP_OK(hipStreamDestroy(streams[s].handle));
        for (auto& event : events) HIP_OK(hipEventDestroy(event.handle));
        for (auto& graph : graphs) HIP_OK(graph.handle ? hipGraphExecDestroy(graph.handle) : hipSuccess);
        for (auto& block : blocks) HIP_OK(hipFree(block.memory));
    }

    void create_stream(u32 s) {
        streams[s] = {nullptr, roll(3) ? NonBlocking : Blocking};
        u32 flags = streams[s].role == Blocking ? hipStreamDefault : hipStreamNonBlocking;
        HIP_OK(hipStreamCreateWithPriority(&streams[s].handle, flags, roll(8) ? 0 : -1));
        fprintf(listing, " new %sblocking stream %u;", flags ? "non-" : "", s);
    }

    // ---- The model ----

    // What a stream's next command comes after. The null stream and the blocking ones wait for each other.
    Past next(u32 s) {
        Past past = streams[s].past;
        past.must.add(known);
        for (auto& other : streams)
            if (streams[s].role + other.role == Null + Blocking) past.add(other.past);
        if (streams[s].role == Null) past.may.add(orphans);
        return past;
    }

    u32 add(const char* name, u32 reads, u32 writes, Past& past) {
        operations[count] = {name, reads, writes, 0, past.must};
        fprintf(listing, " %s %u;", name, count);
        past.must.add(count), past.may.add(count);
        return count++;
    }

    bool is_gated(const Set& set) {
        for (u32 g = 0; g < gate_count; g++)
            if (!board->gates[g] && set.has(gates[g])) return true;
        return false;
    }

    void verify() {
        u32 on_device[CELLS];
        HIP_OK(hipMemcpy(on_device, device_cells, sizeof on_device, hipMemcpyDeviceToHost));
        for (u32 i = 0; i < count; i++) {
            auto& own = operations[i];
            if (own.tag && board->tags[i] != own.tag - 1) fail("seed %u: the block of %u was reused too soon", seed, i);
            for (u32 side = 0; side < 2; side++) {
                u32 runs = side ? on_device[i] : board->cells[i];
                if (runs != (own.writes >> side & 1)) fail("seed %u: %s %u ran %u times", seed, own.name, i, runs);
                for (u32 j = 0; j < count && own.reads >> side & 1; j++) {
                    auto& other = operations[j];
                    bool saw = board->seen[i][side][j];
                    if (other.writes >> side & 1 && (saw ? other.before.has(i) : own.before.has(j)))
                        fail("seed %u: %s %u ran %s %s %u", seed, own.name, i, saw ? "after" : "before", other.name, j);
                }
            }
        }
        if (failures) printf("%s\n", text), stop();
    }

    // ---- The actions ----

    // Most kernels are short, and some last long enough to be overtaken.
    u32 delay() { return roll(4) ? 0 : roll(20000); }

    // Enqueues an operation, or with a graph makes it a node.
    hipGraphNode_t issue(Kind kind, u32 side, Past& past, hipStream_t stream, hipGraph_t graph = nullptr) {
        const char* names[] = {"kernel", "host function", "fill", "copy"};
        u32 own = 1 << side, reads[] = {EITHER, PINNED, 0, own}, writes[] = {EITHER, PINNED, own, 0};
        u32 id = add(names[kind], reads[kind], writes[kind], past), turns = delay();
        u32 *cells = side ? device_cells : board->cells, *none = nullptr, *row = board->seen[id][side];
        void* arguments[] = {&board, &device_cells, &id, &turns, &none, &none};
        hipKernelNodeParams launch = {dim3(CELLS), nullptr, (void*)visit, dim3(1), arguments, 0};
        hipHostNodeParams call = {visit_on_host, board->cells + id};
        hipMemsetParams fill = {cells + id, 4, 1, 4, 1, 1};
        hipGraphNode_t node = nullptr;
        switch (kind + (graph ? 4 : 0)) {
            case Kernel: HIP_OK(hipLaunchKernel(launch.func, 1, CELLS, arguments, 0, stream)); break;
            case Function: HIP_OK(hipLaunchHostFunc(stream, call.fn, call.userData)); break;
            case Fill: HIP_OK(hipMemsetD32Async(cells + id, 1, 1, stream)); break;
            case Copy: HIP_OK(hipMemcpyAsync(row, cells, 4 * CELLS, hipMemcpyDefault, stream)); break;
            case 4 + Kernel: HIP_OK(hipGraphAddKernelNode(&node, graph, nullptr, 0, &launch)); break;
            case 4 + Function: HIP_OK(hipGraphAddHostNode(&node, graph, nullptr, 0, &call)); break;
            case 4 + Fill: HIP_OK(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill)); break;
            default: HIP_OK(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, row, cells, 4 * CELLS, hipMemcpyDefault));
        }
        return node;
    }

    // A graph's fills and copies keep to different memory, since Vulkan's validation would report a race between them.
    hipGraphNode_t issue_node(Dice& shape, u32 side, Past& past, hipStream_t stream, hipGraph_t graph) {
        Kind kind = Kind(shape(4));
        return issue(kind, side ^ (kind == Fill), past, stream, graph);
    }

    // Random nodes and edges. `past` is what comes before the graph, and becomes what comes before its end.
    hipGraph_t build(Dice shape, Past& past) {
        hipGraph_t graph = new_graph();
        hipGraphNode_t nodes[NODES];
        Past start = past, ends[NODES];
        for (u32 n = 0, size = 1 + shape(NODES); n < size; n++) {
            u32 after = shape(1 << n);
            ends[n] = start;
            for (u32 m = 0; m < n; m++)
                if (after >> m & 1) ends[n].add(ends[m]);
            nodes[n] = issue_node(shape, seed / 2 % 2, ends[n], nullptr, graph);
            for (u32 m = 0; m < n; m++)
                if (after >> m & 1) HIP_OK(hipGraphAddDependencies(graph, nodes + m, nodes + n, 1));
            past.add(ends[n]);
        }
        return graph;
    }

    // The same from a capture that forks into two streams.
    hipGraph_t capture(Dice shape, Past& past) {
        hipStream_t pair[] = {new_stream(hipStreamNonBlocking), new_stream(hipStreamNonBlocking)};
        hipEvent_t event = new_event();
        Past ends[] = {past, past};
        auto follow = [&](u32 s) {
            HIP_OK(hipEventRecord(event, pair[!s]));
            HIP_OK(hipStreamWaitEvent(pair[s], event, 0));
            ends[s].add(ends[!s]);
        };
        HIP_OK(hipStreamBeginCapture(pair[0], hipStreamCaptureModeGlobal));
        follow(1);
        for (u32 n = 1 + shape(NODES); n > 0; n--) {
            u32 s = shape(2);
            if (shape(3) == 0) follow(s);
            issue_node(shape, seed / 4 % 2, ends[s], pair[s], nullptr);
        }
        follow(0);
        past = ends[0];
        hipGraph_t graph = end_capture(pair[0]);
        HIP_OK(hipEventDestroy(event));
        for (hipStream_t stream : pair) HIP_OK(hipStreamDestroy(stream));
        return graph;
    }

    // An instance is updated with new operations of its shape. Its launches follow each other on any streams.
    void launch_graph(u32 s, u32 g) {
        fprintf(listing, " graph %u of", g);
        Past past = next(s);
        past.add(graphs[g].past);
        Dice shape = {mix(seed) + 1000 * g};
        hipGraph_t graph = g % 2 ? capture(shape, past) : build(shape, past);
        hipGraphExecUpdateResult result;
        hipGraphNode_t culprit;
        if (graphs[g].handle) HIP_OK(hipGraphExecUpdate(graphs[g].handle, graph, &culprit, &result));
        else graphs[g].handle = instantiate(graph);
        HIP_OK(hipGraphDestroy(graph));
        HIP_OK(hipGraphLaunch(graphs[g].handle, streams[s].handle));
        streams[s].past = graphs[g].past = past;
    }

    // Takes a block, or gives it up if the stream is sure to come after its taker.
    void use_pool(u32 s, u32 b) {
        auto& block = blocks[b];
        if (block.memory && !next(s).must.has(block.taker)) return;
        u32 *given = block.memory, id = add("kernel", EITHER, EITHER, streams[s].past = next(s));
        if (given) operations[id].tag = block.taker + 1, block.memory = nullptr;
        else HIP_OK(hipMallocAsync(&block.memory, 256, streams[s].handle)), block.taker = id;
        visit<<<1, CELLS, 0, streams[s].handle>>>(board, device_cells, id, delay(), block.memory, given);
        if (given) HIP_OK(hipFreeAsync(given, streams[s].handle));
    }

    void close_gate(u32 s) {
        if (gate_count == GATES) return;
        u32* gate = board->gates + gate_count;
        gates[gate_count++] = add("gate", 0, 0, streams[s].past = next(s));
        if (roll(2)) HIP_OK(hipLaunchHostFunc(streams[s].handle, wait_at_gate, gate));
        else HIP_OK(hipStreamWaitValue32(streams[s].handle, gate, 1, hipStreamWaitValueGte, ~0u));
    }

    void open_gate(u32 g) {
        __atomic_store_n(board->gates + g, 1, __ATOMIC_RELEASE);
        fprintf(listing, " the host opens gate %u", gates[g]);
    }

    // The host has asked about a point, or waited for it.
    void learn(hipError_t status, const Set& must) {
        if (status == hipErrorNotReady) return (void)hipGetLastError();
        HIP_OK(status);
        if (is_gated(must)) fail("seed %u: work has ended behind a closed gate, after operation %u", seed, count);
        known.add(must);
        Past past = {known};
        visit_on_host(board->cells + add("the host", PINNED, PINNED, past));
    }

    void act(u32 s) {
        auto& stream = streams[s];
        auto& event = events[roll(EVENTS)];
        Past end = stream.role == Null ? next(s) : stream.past;
        u32 choice = roll(40);
        fprintf(listing, "\nstream %u:", s);
        if (choice < 12) {
            issue(roll(2) ? Kernel : Kind(roll(4)), roll(2), stream.past = next(s), stream.handle);
        } else if (choice < 17) {
            HIP_OK(hipEventRecord(event.handle, stream.handle));
            event.past = stream.past = next(s);
            fprintf(listing, " record event %td", &event - events);
        } else if (choice < 23) {
            HIP_OK(hipStreamWaitEvent(stream.handle, event.handle, 0));
            stream.past.may.add(next(s).may);
            stream.past.add(event.past);
            fprintf(listing, " wait for event %td", &event - events);
        } else if (choice < 30) {
            use_pool(s, roll(BLOCKS));
        } else if (choice < 32) {
            launch_graph(s, roll(GRAPHS));
        } else if (choice < 34) {
            bool waits = roll(2) && !is_gated(next(s).may);
            learn((waits ? hipStreamSynchronize : hipStreamQuery)(stream.handle), end.must);
        } else if (choice < 36) {
            bool waits = roll(2) && !is_gated(event.past.may);
            learn((waits ? hipEventSynchronize : hipEventQuery)(event.handle), event.past.must);
        } else if (choice == 36) {
            close_gate(s);
        } else if (choice < 39) {
            if (gate_count) open_gate(roll(gate_count));
        } else if (s >= 2) {
            if (stream.role == Blocking) orphans.add(stream.past.may);
            HIP_OK(hipStreamDestroy(stream.handle));
            create_stream(s);
        }
    }
};

CASE(random_programs_keep_their_order) {
    if (on_lavapipe()) add_layer(true);
    u32 first = 0, last = 7;
    sscanf(getenv("CHECK_SEEDS") ?: "", "%u-%u", &first, &last);
    HIP_OK(hipHostMalloc(&board, sizeof *board));
    HIP_OK(hipMalloc(&device_cells, sizeof board->cells));
    hipMemPool_t pool;
    HIP_OK(hipDeviceGetDefaultMemPool(&pool, 0));
    for (u32 seed = first; seed <= last; seed++) {
        // A program that hangs leaves its seed as the last line.
        printf("seed %u\r", seed), fflush(stdout);
        u64 threshold = seed % 2 ? ~0ull : 0;
        HIP_OK(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, &threshold));
        Program{seed};
    }
}
