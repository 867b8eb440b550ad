// Ray-traces a spiral of glossy spheres, with reflections, soft shadows and ambient occlusion, into a PPM file.
// It is an ordinary HIP program, and checks a sample of its pixels against the same code run on the host.
#include <hip/hip_runtime.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define BOTH __host__ __device__ inline

#define CALL(call)                                                                      \
    do {                                                                                \
        hipError_t status = (call);                                                     \
        if (status != hipSuccess) {                                                     \
            std::fprintf(stderr, "    %s failed: %s\n", #call, hipGetErrorName(status)); \
            std::exit(1);                                                               \
        }                                                                               \
    } while (0)

constexpr int width = 960, height = 540, sphere_count = 18, bounces = 3, samples = 4;

struct Vec {
    float x, y, z;
};
BOTH Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
BOTH Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
BOTH Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
BOTH Vec operator*(Vec a, float s) { return {a.x * s, a.y * s, a.z * s}; }
BOTH float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
BOTH Vec unit(Vec a) { return a * (1 / sqrtf(dot(a, a))); }
BOTH Vec mix(Vec a, Vec b, float t) { return a + (b - a) * t; }
BOTH float clamp01(float v) { return fminf(fmaxf(v, 0.0f), 1.0f); }

struct Sphere {
    Vec centre;
    float radius;
    Vec colour;
    float mirror;
};

BOTH Vec sun() { return {-0.64f, 0.6f, 0.48f}; }

BOTH Vec sky(Vec direction) {
    Vec gradient = mix({1.0f, 0.72f, 0.52f}, {0.10f, 0.28f, 0.75f}, sqrtf(clamp01(direction.y * 1.8f)));
    return gradient + Vec{14.0f, 11.0f, 8.0f} * expf(90 * (dot(direction, sun()) - 1));
}

// The light that falls on a point, from the sun past every sphere and from the sky that the spheres leave open.
BOTH Vec light(const Sphere* spheres, Vec point, Vec normal) {
    float lit = clamp01(dot(normal, sun())), open = 1;
    for (int i = 0; i < sphere_count; ++i) {
        Vec to = spheres[i].centre - point;
        float radius = spheres[i].radius, squared = dot(to, to), along = dot(to, sun());
        open *= 1 - clamp01(dot(to, normal) * radius * radius / (squared * sqrtf(squared)));
        if (along > 0) lit *= clamp01(0.5f + 6 * (sqrtf(fmaxf(squared - along * along, 0.0f)) - radius) / along);
    }
    return Vec{1.5f, 1.2f, 0.9f} * lit + Vec{0.26f, 0.33f, 0.52f} * (open * (0.75f + 0.25f * normal.y));
}

BOTH Vec trace(const Sphere* spheres, Vec origin, Vec direction) {
    Vec colour{0, 0, 0}, weight{1, 1, 1};
    for (int bounce = 0; bounce < bounces; ++bounce) {
        constexpr float horizon = 200;
        float distance = direction.y < 0 ? fminf(-origin.y / direction.y, horizon) : horizon;
        int hit = -1;
        for (int i = 0; i < sphere_count; ++i) {
            Vec to = spheres[i].centre - origin;
            float along = dot(to, direction);
            float inside = along * along - dot(to, to) + spheres[i].radius * spheres[i].radius;
            if (along > 0 && inside > 0 && along - sqrtf(inside) < distance) {
                distance = along - sqrtf(inside);
                hit = i;
            }
        }
        if (distance == horizon) break;

        Vec point = origin + direction * distance, normal{0, 1, 0}, surface;
        float mirror = 0.04f;
        if (hit >= 0) {
            normal = unit(point - spheres[hit].centre);
            surface = spheres[hit].colour;
            mirror = spheres[hit].mirror;
        } else {
            bool dark = (int(floorf(point.x)) + int(floorf(point.z))) & 1;
            surface = dark ? Vec{0.05f, 0.06f, 0.09f} : Vec{0.42f, 0.42f, 0.45f};
        }
        float haze = 1 - expf(-0.0006f * distance * distance);
        colour = colour + weight * sky({1, 0, 0}) * haze;
        weight = weight * (1 - haze);

        float cosine = -dot(direction, normal), grazing = 1 - cosine;
        float reflected = mirror + (1 - mirror) * 0.7f * grazing * grazing * grazing * grazing * grazing;
        colour = colour + weight * surface * light(spheres, point, normal) * (1 - reflected);
        weight = weight * mix({1, 1, 1}, surface, mirror) * reflected;
        origin = point + normal * 1e-3f;
        direction = direction + normal * (2 * cosine);
    }
    return colour + weight * sky(direction);
}

BOTH unsigned char encode(float value) { return 255 * sqrtf(1 - expf(-1.5f * value)); }

BOTH uchar3 pixel(const Sphere* spheres, int x, int y) {
    const Vec eye{0, 2.7f, 8.2f}, forward = unit({0, -0.235f, -1}), right{1, 0, 0}, up{0, -forward.z, forward.y};
    Vec sum{0, 0, 0};
#pragma nounroll
    for (int s = 0; s < samples; ++s) {
        float u = (x + (s + 0.5f) / samples - width / 2) / height;
        float v = (height / 2 - y - ((s * 2 + s / 2) % samples + 0.5f) / samples) / height;
        sum = sum + trace(spheres, eye, unit(forward * 1.6f + right * u + up * v)) * (1.0f / samples);
    }
    return make_uchar3(encode(sum.x), encode(sum.y), encode(sum.z));
}

__global__ void render(const Sphere* __restrict__ spheres, uchar3* __restrict__ image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = pixel(spheres, x, y);
}

std::vector<Sphere> scene() {
    std::vector<Sphere> spheres{{{0, 1.25f, 0}, 1.25f, {0.95f, 0.93f, 0.9f}, 0.95f}};
    float angle = 4.0f;
    for (int i = 1; i < sphere_count; ++i) {
        float t = float(i) / sphere_count, radius = 0.85f * std::exp(-1.55f * t), orbit = 3.6f - 1.1f * t;
        auto channel = [&](float phase) { return std::pow(0.52f + 0.46f * std::cos(6.28f * (t + phase)), 2.2f); };
        Vec centre{orbit * std::cos(angle), radius, orbit * std::sin(angle)};
        spheres.push_back({centre, radius, {channel(0), channel(0.67f), channel(0.33f)}, 0.08f});
        angle -= 2.15f * radius / orbit;
    }
    return spheres;
}

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: %s PICTURE.ppm\n", argv[0]);
        return 2;
    }
    const std::vector<Sphere> spheres = scene();
    std::vector<uchar3> image(width * height);
    const size_t scene_bytes = spheres.size() * sizeof(Sphere), image_bytes = image.size() * sizeof(uchar3);

    Sphere* device_spheres;
    uchar3* device_image;
    hipDeviceProp_t device;
    CALL(hipMalloc(&device_spheres, scene_bytes));
    CALL(hipMalloc(&device_image, image_bytes));
    CALL(hipGetDeviceProperties(&device, 0));
    CALL(hipMemcpy(device_spheres, spheres.data(), scene_bytes, hipMemcpyHostToDevice));
    auto start = std::chrono::steady_clock::now();
    render<<<dim3((width + 15) / 16, (height + 7) / 8), dim3(16, 8)>>>(device_spheres, device_image);
    CALL(hipGetLastError());
    CALL(hipMemcpy(image.data(), device_image, image_bytes, hipMemcpyDeviceToHost));
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    CALL(hipFree(device_spheres));
    CALL(hipFree(device_image));
    std::printf("    %d x %d pixels on %s in %.2f s, first launch included\n", width, height, device.name, time.count());

    // The device fuses multiplies and adds, so a ray that grazes an edge may fall on its other side.
    int checked = 0, agreeing = 0;
    for (int i = 0; i < width * height; i += 97, ++checked) {
        uchar3 got = image[i], want = pixel(spheres.data(), i % width, i / width);
        agreeing += std::abs(got.x - want.x) <= 2 && std::abs(got.y - want.y) <= 2 && std::abs(got.z - want.z) <= 2;
    }
    std::printf("    %d of %d sampled pixels agree with the host's\n", agreeing, checked);
    if (agreeing < checked * 0.995) return 1;

    FILE* file = std::fopen(argv[1], "wb");
    if (!file || std::fprintf(file, "P6\n%d %d\n255\n", width, height) < 0 ||
        std::fwrite(image.data(), image_bytes, 1, file) != 1 || std::fclose(file) != 0) {
        std::perror(argv[1]);
        return 1;
    }
    return 0;
}
