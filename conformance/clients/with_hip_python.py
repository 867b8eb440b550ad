#!/usr/bin/env python3
"""AMD's hip-python bindings."""

# mypy: disable-error-code="import-not-found"
import ctypes
from typing import Any

import numpy as np
from hip import hip, hiprtc

from harness import case, main

SOURCE = b"template <class T> __global__ void scale(T* data, T factor) { data[threadIdx.x] *= factor; }"
KIND = hip.hipMemcpyKind


def check(returned: tuple[Any, ...]) -> Any:
    """Each binding returns the status, and then its results."""
    assert int(returned[0]) == 0, returned[0]
    return returned[1] if len(returned) > 1 else None


@case
def compile_and_launch() -> None:
    program = check(hiprtc.hiprtcCreateProgram(SOURCE, b"scale.hip", 0, [], []))
    check(hiprtc.hiprtcAddNameExpression(program, b"scale<float>"))
    check(hiprtc.hiprtcCompileProgram(program, 1, [b"-O2"]))
    code = bytearray(check(hiprtc.hiprtcGetCodeSize(program)))
    check(hiprtc.hiprtcGetCode(program, code))
    name = check(hiprtc.hiprtcGetLoweredName(program, b"scale<float>"))
    kernel = check(hip.hipModuleGetFunction(check(hip.hipModuleLoadData(code)), name))

    data = np.arange(48, dtype=np.float32)
    device = check(hip.hipMalloc(data.nbytes))
    check(hip.hipMemcpy(device, data, data.nbytes, KIND.hipMemcpyHostToDevice))
    check(hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 48, 1, 1, 0, None, None, (device, ctypes.c_float(1.5))))
    check(hip.hipMemcpy(data, device, data.nbytes, KIND.hipMemcpyDeviceToHost))
    np.testing.assert_array_equal(data, np.arange(48) * 1.5)


@case
def streams_events_and_properties() -> None:
    properties = check(hip.hipGetDeviceProperties(0))
    assert properties.gcnArchName.startswith("gfx")
    assert properties.warpSize == check(
        hip.hipDeviceGetAttribute(hip.hipDeviceAttribute_t.hipDeviceAttributeWarpSize, 0)
    )

    stream, start, end = check(hip.hipStreamCreate()), check(hip.hipEventCreate()), check(hip.hipEventCreate())
    data = np.zeros(100, dtype=np.uint8)
    device = check(hip.hipMallocAsync(data.nbytes, stream))
    check(hip.hipEventRecord(start, stream))
    check(hip.hipMemsetAsync(device, 7, data.nbytes, stream))
    check(hip.hipMemcpyAsync(data, device, data.nbytes, KIND.hipMemcpyDeviceToHost, stream))
    check(hip.hipFreeAsync(device, stream))
    check(hip.hipEventRecord(end, stream))
    check(hip.hipEventSynchronize(end))
    assert check(hip.hipEventElapsedTime(start, end)) >= 0
    np.testing.assert_array_equal(data, 7)


if __name__ == "__main__":
    main()
