#!/usr/bin/env python3
"""Plain ctypes, with both libraries opened by absolute path under ROCM_PATH."""

import os
from ctypes import CDLL, Structure, addressof, byref, c_float, c_int, c_size_t, c_void_p, create_string_buffer, sizeof
from pathlib import Path

from harness import case, main

SOURCE = b"""
extern "C" __global__ void ramp(int count, float* out, float step) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = step * i;
}"""
DEVICE_TO_HOST = 2


class Arguments(Structure):
    _fields_ = (("count", c_int), ("out", c_void_p), ("step", c_float))


def check(status: int) -> None:
    assert status == 0, f"status {status}"


def compile_and_run(hip: CDLL, rtc: CDLL) -> None:
    program, size = c_void_p(), c_size_t()
    check(rtc.hiprtcCreateProgram(byref(program), SOURCE, b"ramp.hip", 0, None, None))
    status = rtc.hiprtcCompileProgram(program, 0, None)
    check(rtc.hiprtcGetProgramLogSize(program, byref(size)))
    check(rtc.hiprtcGetProgramLog(program, log := create_string_buffer(size.value + 1)))
    assert status == 0, log.value.decode()
    check(rtc.hiprtcGetCodeSize(program, byref(size)))
    check(rtc.hiprtcGetCode(program, code := create_string_buffer(size.value)))
    check(rtc.hiprtcDestroyProgram(byref(program)))

    module, kernel, out, result = c_void_p(), c_void_p(), c_void_p(), (c_float * 100)()
    check(hip.hipModuleLoadData(byref(module), code))
    check(hip.hipModuleGetFunction(byref(kernel), module, b"ramp"))
    check(hip.hipMalloc(byref(out), c_size_t(sizeof(result))))
    arguments = Arguments(len(result), out, 0.5)
    size.value = sizeof(arguments)
    # HIP_LAUNCH_PARAM_BUFFER_POINTER, _BUFFER_SIZE and _END are 1, 2 and 3.
    extra = (c_void_p * 5)(1, addressof(arguments), 2, addressof(size), 3)
    check(hip.hipModuleLaunchKernel(kernel, 2, 1, 1, 64, 1, 1, 0, None, None, extra))
    check(hip.hipMemcpy(result, out, c_size_t(sizeof(result)), DEVICE_TO_HOST))
    assert list(result) == [0.5 * i for i in range(100)], list(result)


def library(name: str, root: str = "ROCM_PATH") -> CDLL:
    return CDLL(str(Path(os.environ[root], "lib", name)))


@case
def extra_buffer() -> None:
    compile_and_run(library("libamdhip64.so"), library("libhiprtc.so"))


@case
def every_soname() -> None:
    for major in (5, 6, 7):
        compile_and_run(library(f"libamdhip64.so.{major}"), library(f"libhiprtc.so.{major}"))


@case
def amds_own_hiprtc() -> None:
    """It asks the runtime for the target, and AMD's own runtime lies beside it."""
    compile_and_run(library("libamdhip64.so.6"), library("libhiprtc.so.6", root="AMD_ROCM_PATH"))


if __name__ == "__main__":
    main()
