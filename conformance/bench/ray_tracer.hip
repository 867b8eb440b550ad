// Rays among matt and mirror spheres over a chequered floor, with shadows: threads that part ways at every step.
#include "bench.h"

constexpr int spheres = 48, bounces = 6;

struct Vector {
    float x, y, z;
    __host__ __device__ Vector along(Vector way, float t) const { return {x + t * way.x, y + t * way.y, z + t * way.z}; }
    __host__ __device__ float dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
    __host__ __device__ Vector unit() const { return Vector{}.along(*this, 1 / sqrtf(dot(*this))); }
};

struct Sphere {
    Vector centre;
    float radius;
};

// The nearest sphere that is closer than `distance`, or -1.
__host__ __device__ int nearest(const Sphere* scene, int count, Vector from, Vector way, float& distance) {
    int hit = -1;
    for (int i = 0; i < count; ++i) {
        Vector to = scene[i].centre.along(from, -1);
        float middle = to.dot(way), square = scene[i].radius * scene[i].radius - to.dot(to) + middle * middle;
        if (middle <= 0 || square <= 0) continue;
        if (float t = middle - sqrtf(square); t > 0.01f && t < distance) distance = t, hit = i;
    }
    return hit;
}

__host__ __device__ float trace(const Sphere* scene, int count, int x, int y, int n) {
    const Vector sun = {0.48f, 0.8f, -0.36f};
    Vector from = {0, 4, -9}, way = Vector{(x + 0.5f) / n - 0.5f, 0.1f - (y + 0.5f) / n, 1}.unit();
    float strength = 1;
    for (int bounce = 0; bounce < bounces; ++bounce, strength *= 0.8f) {
        float distance = way.y < -0.05f ? -from.y / way.y : INFINITY, shadow = INFINITY;
        int hit = nearest(scene, count, from, way, distance);
        if (distance == INFINITY) return strength * (0.6f + 0.4f * way.y);
        from = from.along(way, distance);
        Vector normal = hit < 0 ? Vector{0, 1, 0} : from.along(scene[hit].centre, -1).unit();
        if (hit < 0 || hit % 2 == 0) {
            float colour = hit < 0 && int(floorf(from.x) + floorf(from.z)) & 1 ? 0.4f : 0.9f;
            bool lit = normal.dot(sun) > 0 && nearest(scene, count, from, sun, shadow) < 0;
            return strength * colour * (0.1f + (lit ? normal.dot(sun) : 0));
        }
        way = way.along(normal, -2 * way.dot(normal));
    }
    return 0;
}

__global__ void render(float* image, const Sphere* scene, int count, int n) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * n + x] = trace(scene, count, x, y, n);
}

void run(const Bench& bench) {
    const size_t n = bench.small ? 64 : 4096, stride = bench.small ? 1 : 17;
    std::vector<float> noise = random_numbers(spheres, 1);
    std::vector<Sphere> host;
    for (int i = 0; i < spheres; ++i) {
        float radius = 0.25f + 0.4f * noise[i];
        host.push_back({{(i % 7 - 3) * 1.4f, radius, (i / 7 - 3) * 1.4f}, radius});
    }
    DeviceArray<Sphere> scene(host);
    DeviceArray<float> image(n * n);

    double seconds =
        bench.time([&] { render<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(image.data, scene.data, spheres, n); });

    // Rounding can send a ray to the other side of an edge, so one pixel in 200 may differ.
    std::vector<float> got = image.read();
    size_t wrong = 0;
    for (size_t i = 0; i < n * n; i += stride)
        wrong += !(std::fabs(got[i] - trace(host.data(), spheres, i % n, i / n, n)) < 5e-3);
    expect_near(0, wrong, 0, n * n / stride / 200);
    bench.report("ray tracer", seconds, n * n / seconds / 1e9, "Gpixels/s");
}
