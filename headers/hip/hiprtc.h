// hipRTC. Generated from src/abi and src/api by `cargo run -p hipvk-header`. Do not edit.

#ifndef HIPVK_HIPRTC_H
#define HIPVK_HIPRTC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct _hiprtcProgram _hiprtcProgram;

typedef struct ihiprtcLinkState ihiprtcLinkState;

typedef enum hiprtcResult {
    HIPRTC_SUCCESS = 0,
    HIPRTC_ERROR_OUT_OF_MEMORY = 1,
    HIPRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
    HIPRTC_ERROR_INVALID_INPUT = 3,
    HIPRTC_ERROR_INVALID_PROGRAM = 4,
    HIPRTC_ERROR_INVALID_OPTION = 5,
    HIPRTC_ERROR_COMPILATION = 6,
    HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
    HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
    HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
    HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
    HIPRTC_ERROR_INTERNAL_ERROR = 11,
    HIPRTC_ERROR_LINKING = 100,
} hiprtcResult;

typedef struct _hiprtcProgram *hiprtcProgram;

typedef struct ihiprtcLinkState *hiprtcLinkState;

typedef enum hiprtcJITInputType {
    HIPRTC_JIT_INPUT_CUBIN = 0,
    HIPRTC_JIT_INPUT_PTX = 1,
    HIPRTC_JIT_INPUT_FATBINARY = 2,
    HIPRTC_JIT_INPUT_OBJECT = 3,
    HIPRTC_JIT_INPUT_LIBRARY = 4,
    HIPRTC_JIT_INPUT_NVVM = 5,
    HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES = 6,
    HIPRTC_JIT_INPUT_LLVM_BITCODE = 100,
    HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE = 101,
    HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE = 102,
    HIPRTC_JIT_NUM_INPUT_TYPES = 9,
} hiprtcJITInputType;

typedef enum hiprtcJIT_option {
    HIPRTC_JIT_MAX_REGISTERS = 0,
    HIPRTC_JIT_THREADS_PER_BLOCK = 1,
    HIPRTC_JIT_WALL_TIME = 2,
    HIPRTC_JIT_INFO_LOG_BUFFER = 3,
    HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4,
    HIPRTC_JIT_ERROR_LOG_BUFFER = 5,
    HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
    HIPRTC_JIT_OPTIMIZATION_LEVEL = 7,
    HIPRTC_JIT_TARGET_FROM_HIPCONTEXT = 8,
    HIPRTC_JIT_TARGET = 9,
    HIPRTC_JIT_FALLBACK_STRATEGY = 10,
    HIPRTC_JIT_GENERATE_DEBUG_INFO = 11,
    HIPRTC_JIT_LOG_VERBOSE = 12,
    HIPRTC_JIT_GENERATE_LINE_INFO = 13,
    HIPRTC_JIT_CACHE_MODE = 14,
    HIPRTC_JIT_NEW_SM3X_OPT = 15,
    HIPRTC_JIT_FAST_COMPILE = 16,
    HIPRTC_JIT_GLOBAL_SYMBOL_NAMES = 17,
    HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS = 18,
    HIPRTC_JIT_GLOBAL_SYMBOL_COUNT = 19,
    HIPRTC_JIT_LTO = 20,
    HIPRTC_JIT_FTZ = 21,
    HIPRTC_JIT_PREC_DIV = 22,
    HIPRTC_JIT_PREC_SQRT = 23,
    HIPRTC_JIT_FMA = 24,
    HIPRTC_JIT_NUM_OPTIONS = 25,
    HIPRTC_JIT_IR_TO_ISA_OPT_EXT = 10000,
    HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT = 10001,
} hiprtcJIT_option;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

hiprtcResult hiprtcAddNameExpression(hiprtcProgram prog, const char *name_expression);

// Takes clang's options. Without `--offload-arch` the code is for the device. `-fgpu-rdc` gives bitcode.
hiprtcResult hiprtcCompileProgram(hiprtcProgram prog, int numOptions, const char *const *options);

hiprtcResult hiprtcCreateProgram(hiprtcProgram *prog,
                                 const char *src,
                                 const char *name,
                                 int numHeaders,
                                 const char *const *headers,
                                 const char *const *includeNames);

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *prog);

hiprtcResult hiprtcGetBitcode(hiprtcProgram prog, char *bitcode);

// Only a program compiled with `-fgpu-rdc` has bitcode.
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram prog, size_t *size);

hiprtcResult hiprtcGetCode(hiprtcProgram prog, char *code);

hiprtcResult hiprtcGetCodeSize(hiprtcProgram prog, size_t *size);

const char *hiprtcGetErrorString(hiprtcResult result);

// The name lasts until the program is destroyed or compiled again.
hiprtcResult hiprtcGetLoweredName(hiprtcProgram prog, const char *name_expression, const char **lowered_name);

hiprtcResult hiprtcGetProgramLog(hiprtcProgram prog, char *log);

// Zero for an empty log; any other size counts the terminator.
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram prog, size_t *size);

hiprtcResult hiprtcLinkAddData(hiprtcLinkState state,
                               hiprtcJITInputType kind,
                               void *image,
                               size_t size,
                               const char *_name,
                               unsigned int _count,
                               hiprtcJIT_option *_options,
                               void **_values);

hiprtcResult hiprtcLinkAddFile(hiprtcLinkState state,
                               hiprtcJITInputType kind,
                               const char *path,
                               unsigned int _count,
                               hiprtcJIT_option *_options,
                               void **_values);

// The code object lasts until the linker is destroyed.
hiprtcResult hiprtcLinkComplete(hiprtcLinkState state, void **code, size_t *size);

// Honours the log buffers, the optimisation level and the `IR_TO_ISA` options. The others are for CUDA.
hiprtcResult hiprtcLinkCreate(unsigned int count, hiprtcJIT_option *options, void **values, hiprtcLinkState *state);

hiprtcResult hiprtcLinkDestroy(hiprtcLinkState state);

// 9.0, as every release of AMD's says.
hiprtcResult hiprtcVersion(int *major, int *minor);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HIPVK_HIPRTC_H */
