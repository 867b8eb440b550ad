"""Lets Triton run without torch: `activate()`, then pass an `Array` wherever a tensor would go."""

# mypy: disable-error-code="import-not-found", allow-subclassing-any
import os
import weakref
from ctypes import CDLL, byref, c_size_t, c_void_p
from typing import Any

import numpy as np
import triton
from triton.backends.amd.driver import HIPDriver, HIPLauncher, HIPUtils

HIP = CDLL(os.environ["TRITON_LIBHIP_PATH"])
ANY_DIRECTION = 4


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"HIP error {status}")


class Array:
    """A copy of a NumPy array in device memory."""

    def __init__(self, values: Any) -> None:
        values = np.ascontiguousarray(values)
        self.shape, self.dtype, self.size, self.pointer = values.shape, values.dtype, values.nbytes, c_void_p()
        check(HIP.hipMalloc(byref(self.pointer), c_size_t(self.size)))
        weakref.finalize(self, HIP.hipFree, self.pointer)
        check(HIP.hipMemcpy(self.pointer, c_void_p(values.ctypes.data), c_size_t(self.size), ANY_DIRECTION))

    def data_ptr(self) -> int:
        return self.pointer.value or 0

    def ptr_range(self) -> int:
        """Below 2 GiB Triton may use buffer instructions, as it does for torch's tensors."""
        return int(self.size)

    def numpy(self) -> Any:
        values = np.empty(self.shape, self.dtype)
        check(HIP.hipMemcpy(c_void_p(values.ctypes.data), self.pointer, c_size_t(self.size), ANY_DIRECTION))
        return values


class Driver(HIPDriver):
    """Device 0 and the null stream, where Triton's own driver would ask torch."""

    def __init__(self) -> None:
        self.utils, self.launcher_cls = HIPUtils(), HIPLauncher

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: int) -> int:
        return 0


def activate() -> None:
    triton.runtime.driver.set_active(Driver())
