// Stands in for hipBLAS and rocBLAS, which ggml's HIP back end links to. A call that would compute ends the process.

#include <cstdio>
#include <cstdlib>

static const char VERSION[] = "4.4.0";

#define REFUSE(name)                                          \
    int name() {                                              \
        fputs("BLAS stand-in: " #name " was called\n", stderr); \
        _Exit(1);                                             \
    }

extern "C" {

REFUSE(hipblasGemmBatchedEx)
REFUSE(hipblasGemmEx)
REFUSE(hipblasGemmStridedBatchedEx)
REFUSE(hipblasSgemm)
REFUSE(hipblasSgemmBatched)
REFUSE(hipblasSgemmStridedBatched)
REFUSE(hipblasStrsmBatched)

// ggml makes these calls whether or not it goes on to use BLAS.
int hipblasCreate(const void** handle) {
    *handle = VERSION;
    return 0;
}
int hipblasDestroy(void*) { return 0; }
int hipblasSetStream(void*, void*) { return 0; }
void rocblas_initialize() {}
int rocblas_get_version_string_size(size_t* size) {
    *size = sizeof VERSION;
    return 0;
}
int rocblas_get_version_string(char* text, size_t size) {
    snprintf(text, size, "%s", VERSION);
    return 0;
}
}
