#!/usr/bin/env python3
"""Triton kernels, against NumPy."""

# mypy: disable-error-code="import-not-found", allow-untyped-decorators
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import triton
import triton.language as tl

import references
from harness import case, main
from triton_kernels import add_kernel, attention_kernel, matmul_kernel, norm_kernel, softmax_kernel
from triton_numpy import Array, activate

RANDOM = np.random.default_rng(1)


def normal(*shape: int, dtype: Any = np.float32) -> Any:
    return RANDOM.standard_normal(shape).astype(dtype)


def unwritten(*shape: int) -> Array:
    return Array(np.full(shape, np.nan, np.float32))


@case
def vector_add() -> None:
    x, y, out = normal(1000), normal(1000), unwritten(1024)
    add_kernel[(4,)](Array(x), Array(y), out, 1000, BLOCK=256)
    np.testing.assert_array_equal(out.numpy(), np.append(x + y, [np.nan] * 24))


@case
def fused_softmax() -> None:
    x, out = normal(5, 200), unwritten(5, 200)
    softmax_kernel[(5,)](Array(x), out, 200, BLOCK=256)
    np.testing.assert_allclose(out.numpy(), references.softmax(x), rtol=1e-5)


@case
def layer_norm() -> None:
    x, gain, bias, out = normal(4, 300, dtype=np.float16), normal(300), normal(300), unwritten(4, 300)
    norm_kernel[(4,)](Array(x), Array(gain), Array(bias), out, 300, 1e-5, BLOCK=512)
    np.testing.assert_allclose(out.numpy(), references.layer_norm(x, gain, bias, 1e-5), atol=1e-5)


def check_matmul(dtype: Any) -> None:
    a, b, out = normal(40, 50, dtype=dtype), normal(50, 48, dtype=dtype), unwritten(40, 48)
    matmul_kernel[(2, 2)](Array(a), Array(b), out, 40, 48, 50, BLOCK=32, STEP=16)
    np.testing.assert_allclose(out.numpy(), references.matmul(a, b), atol=2e-5)


@case
def matmul_f32() -> None:
    check_matmul(np.float32)


@case
def matmul_f16() -> None:
    check_matmul(np.float16)


@case
def flash_attention() -> None:
    (q, k, v), out = normal(3, 2, 48, 16, dtype=np.float16), unwritten(2, 48, 16)
    attention_kernel[(3, 2)](Array(q), Array(k), Array(v), out, 48, D=16, BLOCK=16, num_warps=2)
    np.testing.assert_allclose(out.numpy(), references.causal_attention(q, k, v), atol=2e-3)


@triton.jit
def atomics_kernel(x: tl.tensor, reals: tl.tensor, halves: tl.tensor, counts: tl.tensor) -> None:
    at = tl.program_id(0) * 64 + tl.arange(0, 64)
    value = tl.load(x + at)
    tl.atomic_add(reals + at % 2, value, at < 100)
    tl.atomic_max(reals + 2 + at % 2, value)
    tl.atomic_add(halves + at % 4, value.to(tl.float16))
    tl.atomic_add(counts + 2, tl.sum(value.to(tl.int64)))
    while tl.atomic_cas(counts, tl.cast(0, tl.int64), tl.cast(1, tl.int64)) == 1:
        pass
    tl.store(counts + 1, tl.load(counts + 1) + 1)
    tl.debug_barrier()
    tl.atomic_xchg(counts, 0)


@case
def atomics() -> None:
    x = RANDOM.integers(-9, 9, 192).astype(np.float32)
    reals, halves, counts = (Array(np.zeros(4, dtype)) for dtype in (np.float32, np.float16, np.int64))
    atomics_kernel[(3,)](Array(x), reals, halves, counts, num_warps=2)
    np.testing.assert_array_equal(reals.numpy(), [*x[:100].reshape(-1, 2).sum(0), *x.reshape(-1, 2).max(0)])
    np.testing.assert_array_equal(halves.numpy(), x.reshape(-1, 4).sum(0))
    np.testing.assert_array_equal(counts.numpy(), [0, 3, x.sum(), 0])


@triton.jit
def lanes_kernel(x: tl.tensor, out: tl.tensor) -> None:
    at = tl.arange(0, 64)
    value = tl.load(x + at)
    tl.store(out + at, tl.cumsum(value, 0))
    tl.store(out + 64 + at, tl.sort(value))
    tl.store(out + 128 + at, tl.histogram(value, 64))
    tl.store(out + 192 + at, tl.trans(value.reshape(8, 8)).reshape(64) + tl.argmax(value, 0))


@case
def scans_sorting_and_histograms() -> None:
    x, out = RANDOM.integers(0, 64, 64, dtype=np.int32), Array(np.zeros((4, 64), np.int32))
    lanes_kernel[(1,)](Array(x), out, num_warps=2)
    wanted = [x.cumsum(), np.sort(x), np.bincount(x, minlength=64), x.reshape(8, 8).T.ravel() + x.argmax()]
    np.testing.assert_array_equal(out.numpy(), wanted)


@triton.jit
def narrow_kernel(x: tl.tensor, out: tl.tensor) -> None:
    at = tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]
    value = tl.load(x + at)
    tl.store(out + at, tl.dot(value.to(tl.int8), tl.trans(value).to(tl.int8)))
    tl.store(out + 256 + at, tl.dot(value.to(tl.bfloat16), value.to(tl.bfloat16)))
    tl.store(out + 512 + at, value.to(tl.float8e5).to(tl.float32))


@case
def narrow_types() -> None:
    x, out = RANDOM.integers(-8, 9, (16, 16)).astype(np.float32), unwritten(3, 16, 16)
    narrow_kernel[(1,)](Array(x), out, num_warps=1)
    np.testing.assert_array_equal(out.numpy(), [x @ x.T, x @ x, x])


@case
def benchmark() -> None:
    for step in ("compile", "run"):
        script = Path(__file__).with_name("bench_triton.py")
        subprocess.run([script, step, "objects", "vector_add", "layer_norm", "--small"], check=True)


if __name__ == "__main__":
    activate()
    main()
