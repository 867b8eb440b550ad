// Compiled for Windows as AMD's HIP SDK compiles, so clang writes the fat binary's registration and the launches.
// AMD's headers would need Microsoft's, so this declares the little that it uses.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

struct dim3 {
    unsigned x, y, z;
};

extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, __SIZE_TYPE__ shared, void* stream);
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, __SIZE_TYPE__, void*);
extern "C" __device__ int printf(const char* format, ...);

__device__ unsigned factor = 3;

__global__ void scale(unsigned* data, unsigned by) {
    unsigned i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
    data[i] = data[i] * factor + by;
}

__global__ void greet(long long number, double real) { printf("a kernel says %lld and %.2e\n", number, real); }

extern "C" const void* factor_symbol() { return &factor; }

extern "C" void launch_scale(unsigned* data, unsigned count, unsigned by, void* stream) {
    scale<<<dim3{count / 64, 1, 1}, dim3{64, 1, 1}, 0, stream>>>(data, by);
}

extern "C" void launch_greet(long long number, double real) {
    greet<<<dim3{1, 1, 1}, dim3{1, 1, 1}, 0, nullptr>>>(number, real);
}
