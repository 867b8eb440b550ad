// Breadth-first search of a random graph, a launch for each level, with a queue of the frontier.
#include "sparse.h"

__global__ void expand(int* depths, int* queue, int* ends, const int* starts, const int* edges, int level) {
    // The queue holds the levels one after the other; `ends` has their sizes.
    int first = 0;
    for (int earlier = 0; earlier < level; ++earlier) first += ends[earlier];
    const int last = first + ends[level];
    for (int i = first + global_thread(); i < last; i += gridDim.x * blockDim.x)
        for (int at = starts[queue[i]], end = starts[queue[i] + 1]; at < end; ++at) {
            int other = edges[at];
            if (depths[other] < 0 && atomicCAS(&depths[other], -1, level + 1) == -1)
                queue[last + atomicAdd(&ends[level + 1], 1)] = other;
        }
}

__global__ void start_search(int* depths, int* queue, int* ends, int levels) {
    int i = global_thread();
    depths[i] = i == 0 ? 0 : -1;
    if (i <= levels) ends[i] = i == 0;
    if (i == 0) queue[0] = 0;
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 1 << 12 : 1 << 22;
    Pattern graph(n, 24, n);
    std::vector<int> want(n, -1), order{0};
    want[0] = 0;
    for (size_t i = 0; i < order.size(); ++i)
        for (int at = graph.starts[order[i]]; at < graph.starts[order[i] + 1]; ++at)
            if (int other = graph.columns[at]; want[other] < 0) {
                want[other] = want[order[i]] + 1;
                order.push_back(other);
            }
    const int levels = want[order.back()];
    DeviceArray<int> starts(graph.starts), edges(graph.columns), depths(n), queue(n), ends(levels + 1);

    double seconds = bench.time([&] {
        start_search<<<n / 256, 256>>>(depths.data, queue.data, ends.data, levels);
        for (int level = 0; level < levels; ++level)
            expand<<<n / 1024, 256>>>(depths.data, queue.data, ends.data, starts.data, edges.data, level);
    });

    expect_equal(depths.read(), want);
    bench.report("bfs", seconds, edges.size / seconds / 1e9, "Gedges/s");
}
