// Small whole programs of the usual kinds.
// variants: -O2 | -O3
// slow: @O2
#include "../check.h"

constexpr u32 tile = 32;

// Each thread of an 8 by 8 block keeps a 4 by 4 part of the product.
__global__ void sgemm(const float* a, const float* b, float* c, u32 rows, u32 columns, u32 depth) {
    __shared__ __attribute__((aligned(16))) float left[8][tile], right[8][tile];
    u32 t = threadIdx.y * 8 + threadIdx.x, row = blockIdx.y * tile, column = blockIdx.x * tile;
    float sums[4][4] = {};
    for (u32 start = 0; start < depth; start += 8) {
        for (u32 i = t; i < 8 * tile; i += 64) {
            u32 k = start + i / tile, at = i % tile;
            left[i / tile][at] = k < depth && row + at < rows ? a[(row + at) * depth + k] : 0;
            right[i / tile][at] = k < depth && column + at < columns ? b[k * columns + column + at] : 0;
        }
        __syncthreads();
        for (u32 k = 0; k < 8; k++)
            for (u32 i = 0; i < 4; i++)
                for (u32 j = 0; j < 4; j++)
                    sums[i][j] = fmaf(left[k][threadIdx.y * 4 + i], right[k][threadIdx.x * 4 + j], sums[i][j]);
        __syncthreads();
    }
    for (u32 i = 0; i < 4; i++) {
        for (u32 j = 0; j < 4; j++) {
            u32 y = row + threadIdx.y * 4 + i, x = column + threadIdx.x * 4 + j;
            if (y < rows && x < columns) c[y * columns + x] = sums[i][j];
        }
    }
}

CASE(tiled_sgemm) {
    constexpr u32 rows = 70, columns = 101, depth = 53;
    Buffer<float> a(rows * depth, [](u32 i) { return unit(i) - 0.5; }), b(depth * columns, unit), c(rows * columns);
    sgemm<<<dim3(4, 3), dim3(8, 8)>>>(a.dev, b.dev, c.dev, rows, columns, depth);
    c.expect("c", [&](u32 i) {
        float sum = 0;
        for (u32 k = 0; k < depth; k++) sum = fmaf(a[i / columns * depth + k], b[k * columns + i % columns], sum);
        return sum;
    });
}

__global__ void count_bytes(const u8* bytes, u32 count, u32* bins) {
    __shared__ u32 local[256];
    for (u32 i = threadIdx.x; i < 256; i += blockDim.x) local[i] = 0;
    __syncthreads();
    for (u32 i = global_id(); i < count; i += gridDim.x * blockDim.x) atomicAdd(&local[bytes[i]], 1);
    __syncthreads();
    for (u32 i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&bins[i], local[i]);
}

CASE(histogram) {
    Buffer<u8> bytes(100003, [](u32 i) { return mix(i) & mix(~i); });
    Buffer<u32> bins(256, zero);
    count_bytes<<<13, 192>>>(bytes.dev, bytes.size, bins.dev);
    u32 wanted[256] = {};
    for (u32 i = 0; i < bytes.size; i++) wanted[bytes[i]]++;
    bins.expect("bins", [&](u32 i) { return wanted[i]; });
}

__global__ void bitonic(i64* keys) {
    __shared__ i64 shared[512];
    u32 t = threadIdx.x;
    shared[t] = keys[global_id()];
    __syncthreads();
    for (u32 size = 2; size <= blockDim.x; size *= 2) {
        for (u32 stride = size / 2; stride > 0; stride /= 2) {
            u32 partner = t ^ stride;
            if (partner > t && (shared[t] > shared[partner]) == ((t & size) == 0)) {
                i64 key = shared[t];
                shared[t] = shared[partner];
                shared[partner] = key;
            }
            __syncthreads();
        }
    }
    keys[global_id()] = shared[t];
}

CASE(bitonic_sort) {
    Buffer<i64> keys(3 * 512, [](u32 i) { return i64(mix64(i)) >> mix(i) % 64; });
    i64* wanted = (i64*)memcpy(zeroed<i64>(keys.size), keys.host, keys.bytes());
    for (u32 block = 0; block < 3; block++)
        qsort(wanted + block * 512, 512, 8, [](const void* a, const void* b) {
            return (*(const i64*)a > *(const i64*)b) - (*(const i64*)a < *(const i64*)b);
        });
    bitonic<<<3, 512>>>(keys.dev);
    keys.expect("keys", [&](u32 i) { return wanted[i]; });
}

constexpr int width = 75, height = 41;

BOTH double diffuse(const double* grid, int x, int y) {
    auto at = [&](int x, int y) { return x < 0 || y < 0 || x >= width || y >= height ? 0 : grid[y * width + x]; };
    return at(x, y) + 0.2 * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4 * at(x, y));
}

__global__ void heat(const double* from, double* to) {
    int x = global_id(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) to[y * width + x] = diffuse(from, x, y);
}

CASE(stencil) {
    Buffer<double> even(width * height, unit), odd(even.size);
    for (u32 step = 0; step < 10; step++) {
        Buffer<double>&from = step % 2 ? odd : even, &to = step % 2 ? even : odd;
        heat<<<dim3(5, 6), dim3(16, 7)>>>(from.dev, to.dev);
        for (u32 i = 0; i < to.size; i++) to[i] = diffuse(from.host, i % width, i / width);
    }
    double* wanted = (double*)memcpy(zeroed<double>(even.size), even.host, even.bytes());
    even.expect("grid", [&](u32 i) { return wanted[i]; });
}

__global__ void flip(const u16* in, u16* out) {
    __shared__ u16 square[tile][tile + 1];
    u32 left = blockIdx.x * tile, top = blockIdx.y * tile, x = threadIdx.x;
    for (u32 y = threadIdx.y; y < tile; y += 8)
        if (left + x < width && top + y < height) square[y][x] = in[(top + y) * width + left + x];
    __syncthreads();
    for (u32 y = threadIdx.y; y < tile; y += 8)
        if (top + x < height && left + y < width) out[(left + y) * height + top + x] = square[x][y];
}

CASE(transpose) {
    Buffer<u16> in(width * height, mix), out(in.size);
    flip<<<dim3(3, 2), dim3(tile, 8)>>>(in.dev, out.dev);
    out.expect("out", [&](u32 i) { return in[i % height * width + i / height]; });
}

// One wave a row, summed with shuffles.
__global__ void csr_product(const u32* starts, const u32* columns, const i32* values, const i32* x, i32* y, u32 rows) {
    u32 row = global_id() / warpSize, lane = threadIdx.x % warpSize;
    if (row >= rows) return;
    i32 sum = 0;
    for (u32 k = starts[row] + lane; k < starts[row + 1]; k += warpSize) sum += values[k] * x[columns[k]];
    for (u32 step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down(sum, step);
    if (lane == 0) y[row] = sum;
}

CASE(sparse_matrix_times_vector) {
    constexpr u32 rows = 203;
    u32 entries = 0;
    Buffer<u32> starts(rows + 1, [&](u32 i) { return entries += i % 9 ? mix(i) % 150 : 0; });
    Buffer<u32> columns(entries, [](u32 i) { return mix(~i) % 500; });
    Buffer<i32> values(entries, [](u32 i) { return i8(mix(i)); }), x(500, [](u32 i) { return i16(mix(i) >> 8); }), y(rows);
    csr_product<<<(rows * wave_size() + 255) / 256, 256>>>(starts.dev, columns.dev, values.dev, x.dev, y.dev, rows);
    y.expect("y", [&](u32 row) {
        i32 sum = 0;
        for (u32 k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        return sum;
    });
}

// Chaotic, so that one wrongly fused or reordered operation changes the count.
BOTH u32 escape_time(u32 pixel) {
    float cx = -0.76f + pixel % 64 * 0.0007f, cy = 0.08f + pixel / 64 * 0.0011f, x = 0, y = 0;
    u32 turns = 0;
    for (; turns < 500 && x * x + y * y < 4; turns++) {
        float next = x * x - y * y + cx;
        y = fmaf(2 * x, y, cy);
        x = next;
    }
    return turns;
}

__global__ void escape_times(u32* out) { out[global_id()] = escape_time(global_id()); }

CASE(mandelbrot) {
    Buffer<u32> out(64 * 48);
    escape_times<<<12, 256>>>(out.dev);
    out.expect("out", escape_time);
}
