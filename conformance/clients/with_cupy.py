#!/usr/bin/env python3
"""CuPy's build for ROCm 7, against NumPy."""

# mypy: disable-error-code="import-not-found"
from collections.abc import Callable
from typing import Any

import cupy as cp
import numpy as np

from harness import case, main

RANDOM = np.random.default_rng(1)
REALS = RANDOM.standard_normal((6, 50)).astype(np.float32)
INTEGERS = RANDOM.integers(-99, 99, (6, 50))
AXPY = """
template <class T> __global__ void axpy(T a, const T* x, T* y) { y[threadIdx.x] += a * x[threadIdx.x]; }
extern "C" __global__ void reverse(int* data) {
    extern __shared__ int copy[];
    copy[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
}"""


def same(function: Callable[[Any, Any], Any], values: Any, tolerance: float = 1e-5) -> None:
    """`function` takes the module and the array."""
    got, wanted = cp.asnumpy(function(cp, cp.asarray(values))), function(np, values)
    np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance, strict=True)


@case
def sum_of_squares() -> None:
    same(lambda _, x: (x * x).sum(axis=1), REALS)


@case
def elementwise() -> None:
    same(lambda xp, x: xp.tanh(x) + xp.sqrt(abs(x[:1])), REALS)
    same(lambda xp, x: xp.sin(x.astype(xp.float64)), REALS, 1e-14)
    same(lambda _, x: x // 7 % 5, INTEGERS, 0)
    same(lambda xp, x: xp.where(x > 0, x, 0.5).astype(xp.float16), REALS, 0)
    same(lambda xp, x: xp.exp(x * 1j), REALS)

    def bend(value: int) -> int:
        return value * value if value > 0 else -value

    same(lambda xp, x: xp.vectorize(bend)(x), INTEGERS, 0)


@case
def reductions() -> None:
    same(lambda _, x: x.sum(), INTEGERS, 0)
    same(lambda _, x: x.max(axis=0), REALS, 0)
    same(lambda _, x: x.argmin(axis=1), REALS, 0)
    same(lambda _, x: x.std(), REALS)
    same(lambda _, x: x.cumsum(), INTEGERS, 0)


@case
def indexing() -> None:
    def scatter(xp: Any, x: Any) -> Any:
        x = x.copy()
        x[xp.asarray([4, 1]), 3:9] = -1
        return x

    same(lambda _, x: x.T[::-3, 1:4].copy(), REALS, 0)
    same(lambda xp, x: x[xp.asarray([5, 0, 5])], REALS, 0)
    same(lambda _, x: x[x > 10], INTEGERS, 0)
    same(lambda xp, x: xp.concatenate([x, x[:2]]), INTEGERS, 0)
    same(scatter, INTEGERS, 0)


@case
def sorting() -> None:
    """rocThrust's kernels come in the wheel."""
    same(lambda xp, x: xp.sort(x.ravel()), REALS, 0)


@case
def raw_kernels() -> None:
    for backend in ("nvrtc", "nvcc"):
        data = cp.asarray(np.arange(70, dtype=np.int32))
        cp.RawKernel(AXPY, "reverse", backend=backend)((1,), (70,), (data,), shared_mem=data.nbytes)
        np.testing.assert_array_equal(data.get(), np.arange(70)[::-1])
    x, y = cp.asarray(INTEGERS[0]), cp.asarray(INTEGERS[1])
    cp.RawModule(code=AXPY, name_expressions=["axpy<long>"]).get_function("axpy<long>")(
        (1,), (50,), (np.int64(3), x, y)
    )
    np.testing.assert_array_equal(y.get(), 3 * INTEGERS[0] + INTEGERS[1])


@case
def streams_and_events() -> None:
    first, second, x = cp.cuda.Stream(non_blocking=True), cp.cuda.Stream(non_blocking=True), cp.asarray(REALS)
    cp.cuda.Device().synchronize()
    called: list[str] = []
    with first:
        start, doubled = first.record(cp.cuda.Event()), x + x
    second.wait_event(first.record())
    with second:
        tripled, end = doubled + x, second.record(cp.cuda.Event())
    second.launch_host_func(called.append, "done")
    second.synchronize()
    assert called == ["done"] and end.done and cp.cuda.get_elapsed_time(start, end) >= 0
    np.testing.assert_array_equal(tripled.get(), REALS + REALS + REALS)


@case
def graphs() -> None:
    x = cp.asarray(INTEGERS)
    x += x
    cp.cuda.Device().synchronize()
    with cp.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        x += x
        graph = stream.end_capture()
        for _ in range(3):
            graph.launch()
    stream.synchronize()
    np.testing.assert_array_equal(x.get(), INTEGERS * 16)


@case
def memory_pool() -> None:
    pool = cp.get_default_memory_pool()
    address = cp.zeros(1000, cp.float32).data.ptr
    assert (pool.used_bytes(), pool.total_bytes()) == (0, 4096)
    assert cp.empty(1000, cp.float32).data.ptr == address
    pool.free_all_blocks()
    assert pool.total_bytes() == 0
    with cp.cuda.using_allocator(cp.cuda.MemoryPool(cp.cuda.malloc_managed).malloc):
        same(lambda _, x: x + x, REALS, 0)


if __name__ == "__main__":
    main()
