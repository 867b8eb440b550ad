// A five-point stencil on a ring of MPI ranks, which write their edge rows straight into each other's device memory.
//
// MPI carries only the IPC handles, a barrier for each step and the final result. No rank waits for its device
// until the end: interprocess events order the streams.
#include <hip/hip_runtime.h>

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <stdio.h>

constexpr int width = 256, rows = 32, steps = 50, most_ranks = 8;
// A rank's rows lie between two halo rows.
constexpr int padded = (rows + 2) * width;

static void check(hipError_t status, int line) {
    if (status == hipSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorName(status));
    MPI_Abort(MPI_COMM_WORLD, 1);
}
#define HIP_OK(call) check(call, __LINE__)

static unsigned initial(unsigned index) { return (index + 1) * 2654435761u ^ index >> 3; }

// In wrapping integers with odd weights, so that one stale value never fades.
__host__ __device__ unsigned stencil(const unsigned* above, const unsigned* row, const unsigned* below, int x) {
    return 3 * above[x] + 5 * below[x] + 7 * row[(x + width - 1) % width] + 11 * row[(x + 1) % width] + 13 * row[x];
}

__global__ void relax(unsigned* next, const unsigned* now, unsigned* halo_above, unsigned* halo_below) {
    int x = threadIdx.x, y = blockIdx.x + 1;
    const unsigned* row = now + y * width;
    unsigned value = next[y * width + x] = stencil(row - width, row, row + width, x);
    if (y == 1) halo_above[x] = value;
    if (y == rows) halo_below[x] = value;
}

// Steps use the two grids and the two events in turn.
struct Rank {
    unsigned* grids;
    hipEvent_t stepped[2];
};

struct Handles {
    hipIpcMemHandle_t grids;
    hipIpcEventHandle_t stepped[2];
};

static Rank open(const Handles& handles) {
    Rank rank;
    HIP_OK(hipIpcOpenMemHandle((void**)&rank.grids, handles.grids, hipIpcMemLazyEnablePeerAccess));
    for (int i : {0, 1}) HIP_OK(hipIpcOpenEventHandle(&rank.stepped[i], handles.stepped[i]));
    return rank;
}

static int count_wrong(const unsigned* got, int height) {
    static unsigned grids[2][most_ranks * rows * width];
    for (int i = 0; i < height * width; i++) grids[0][i] = initial(i);
    for (int step = 0; step < steps; step++) {
        auto row = [&](int y) { return grids[step % 2] + (y + height) % height * width; };
        for (int i = 0; i < height * width; i++)
            grids[1 - step % 2][i] = stencil(row(i / width - 1), row(i / width), row(i / width + 1), i % width);
    }
    int wrong = 0;
    for (int i = 0; i < height * width; i++) wrong += got[i] != grids[steps % 2][i];
    return wrong;
}

int main(int count, char** values) {
    int me, ranks;
    MPI_Init(&count, &values);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks < 2 || ranks > most_ranks) fprintf(stderr, "run 2 to %d ranks\n", most_ranks), MPI_Abort(MPI_COMM_WORLD, 2);
    int height = ranks * rows;

    static unsigned part[padded], whole[most_ranks * rows * width];
    for (int i = 0; i < padded; i++) part[i] = initial(((me * rows - 1 + height) * width + i) % (height * width));
    Rank own;
    Handles mine, all[most_ranks];
    HIP_OK(hipMalloc(&own.grids, 2 * sizeof part));
    HIP_OK(hipMemcpy(own.grids, part, sizeof part, hipMemcpyHostToDevice));
    HIP_OK(hipIpcGetMemHandle(&mine.grids, own.grids));
    for (int i : {0, 1}) {
        HIP_OK(hipEventCreateWithFlags(&own.stepped[i], hipEventInterprocess | hipEventDisableTiming));
        HIP_OK(hipIpcGetEventHandle(&mine.stepped[i], own.stepped[i]));
    }
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, MPI_COMM_WORLD);
    Rank above = open(all[(me + ranks - 1) % ranks]), below = open(all[(me + 1) % ranks]);

    for (int step = 0; step < steps; step++) {
        int turn = step % 2, now = turn * padded, next = padded - now;
        relax<<<rows, width>>>(own.grids + next, own.grids + now, above.grids + next + (rows + 1) * width, below.grids + next);
        HIP_OK(hipGetLastError());
        HIP_OK(hipEventRecord(own.stepped[turn]));
        // The neighbours have now made their calls to record, though their kernels may not have started.
        MPI_Barrier(MPI_COMM_WORLD);
        for (Rank* other : {&above, &below}) HIP_OK(hipStreamWaitEvent(nullptr, other->stepped[turn], 0));
    }

    HIP_OK(hipMemcpy(part, own.grids + steps % 2 * padded, sizeof part, hipMemcpyDeviceToHost));
    for (Rank* other : {&above, &below}) HIP_OK(hipIpcCloseMemHandle(other->grids));
    MPI_Gather(part + width, rows * width, MPI_UNSIGNED, whole, rows * width, MPI_UNSIGNED, 0, MPI_COMM_WORLD);
    int wrong = me == 0 ? count_wrong(whole, height) : 0;
    if (me == 0) printf("%d ranks, %d steps: %d of %d cells differ from the host's\n", ranks, steps, wrong, height * width);
    HIP_OK(hipFree(own.grids));
    MPI_Finalize();
    return wrong != 0;
}
