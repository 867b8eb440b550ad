#!/usr/bin/env python3
"""Times Triton's AMD code objects on hipvk, beside the same kernels on Triton's CUDA back end. See docs/python.md.

`compile` needs Triton and no device. `run` needs NumPy and libamdhip64.so, and for the CUDA figures Triton and torch.
"""

# mypy: disable-error-code="import-not-found"
import argparse
import ctypes
import importlib
import json
import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import references

# A prime number of values, so that the rows of an array that repeats them differ.
POOL = np.random.default_rng(1).standard_normal(1_000_003, np.float32)
# The rows that are checked. The step is odd, so they fall on every place in a tile.
ROWS = slice(None, None, 61)
LEAST_SECONDS = 0.03
ANY_DIRECTION = 4

Launch = Callable[[], object]


@dataclass(frozen=True)
class Problem:
    """The kernel's arguments are the inputs, an f32 output, the scalars and one of the settings."""

    name: str
    kernel: str
    inputs: Sequence[tuple[tuple[int, ...], Any]]
    output: tuple[int, ...]
    scalars: Sequence[int | float]
    settings: Sequence[dict[str, int]]
    grid: Callable[[int], tuple[int, int]]
    wanted: Callable[..., Any]
    tolerance: float
    flops: int = 0

    def arrays(self) -> list[Any]:
        pools = (np.roll(POOL, 1009 * index).astype(dtype) for index, (_, dtype) in enumerate(self.inputs))
        return [np.resize(pool, shape) for pool, (shape, _) in zip(pools, self.inputs, strict=True)]

    def rate(self, seconds: float) -> str:
        moved = 4 * math.prod(self.output) + sum(math.prod(shape) * dtype().nbytes for shape, dtype in self.inputs)
        value = (self.flops or moved) / seconds / 1e9
        return f"{value:{',.0f' if value >= 100 else '.3g'}} {'GFLOP/s' if self.flops else 'GB/s'}"


def problems(small: bool) -> Iterator[Problem]:
    rows, width, size, heads, length = (64, 512, 128, 1, 128) if small else (16384, 2048, 4096, 16, 4096)
    f16, f32, table = np.float16, np.float32, (rows, width)
    yield Problem(
        name="vector_add",
        kernel="add_kernel",
        inputs=[(table, f32)] * 2,
        output=table,
        scalars=[rows * width],
        settings=[{"BLOCK": 1024}],
        grid=lambda block: (rows * width // block, 1),
        wanted=lambda x, y: x[ROWS] + y[ROWS],
        tolerance=0,
    )
    yield Problem(
        name="softmax",
        kernel="softmax_kernel",
        inputs=[(table, f32)],
        output=table,
        scalars=[width],
        settings=[{"BLOCK": width}],
        grid=lambda _: (rows, 1),
        wanted=lambda x: references.softmax(x[ROWS]),
        tolerance=1e-7,
    )
    yield Problem(
        name="layer_norm",
        kernel="norm_kernel",
        inputs=[(table, f16), ((width,), f32), ((width,), f32)],
        output=table,
        scalars=[width, 1e-5],
        settings=[{"BLOCK": width}],
        grid=lambda _: (rows, 1),
        wanted=lambda x, gain, bias: references.layer_norm(x[ROWS], gain, bias, 1e-5),
        tolerance=1e-5,
    )
    for name, dtype, settings in [
        ("matmul_f32", f32, [{"BLOCK": 64, "STEP": 16}, {"BLOCK": 128, "STEP": 16, "num_warps": 8}]),
        ("matmul_f16", f16, [{"BLOCK": 64, "STEP": 32}, {"BLOCK": 128, "STEP": 64, "num_warps": 8}]),
    ]:
        yield Problem(
            name=name,
            kernel="matmul_kernel",
            inputs=[((size, size), dtype)] * 2,
            output=(size, size),
            scalars=[size] * 3,
            settings=settings[:1] if small else settings,
            grid=lambda block: (size // block, size // block),
            wanted=lambda a, b: references.matmul(a[ROWS], b),
            tolerance=2e-6 * size,
            flops=2 * size**3,
        )
    yield Problem(
        name="flash_attention",
        kernel="attention_kernel",
        inputs=[((heads, length, 64), f16)] * 3,
        output=(heads, length, 64),
        scalars=[length],
        settings=[{"D": 64, "BLOCK": 64}],
        grid=lambda block: (length // block, heads),
        wanted=lambda q, k, v: references.causal_attention(q, k, v, ROWS),
        tolerance=2e-3,
        flops=2 * heads * length**2 * 64,
    )


def kernel_of(problem: Problem) -> Any:
    return getattr(importlib.import_module("triton_kernels"), problem.kernel)


def compile_all(folder: Path, arch: str, chosen: Sequence[Problem]) -> None:
    triton = importlib.import_module("triton")
    target = triton.backends.compiler.GPUTarget("hip", arch, 64 if arch.startswith("gfx9") else 32)
    answers = {"get_current_device": lambda: 0, "get_current_stream": lambda _: 0, "get_current_target": lambda: target}
    triton.runtime.driver.set_active(SimpleNamespace(**answers))
    folder.mkdir(parents=True, exist_ok=True)
    for problem in chosen:
        # Aligned and below 2 GiB, as the real ones are.
        types = [*(dtype for _, dtype in problem.inputs), np.float32]
        tensors = [SimpleNamespace(dtype=np.dtype(each), data_ptr=lambda: 0, ptr_range=lambda: 1) for each in types]
        for index, settings in enumerate(problem.settings):
            built = kernel_of(problem).warmup(*tensors, *problem.scalars, grid=(1,), **settings)
            launch = {"threads": built.metadata.num_warps * target.warp_size, "shared": built.metadata.shared}
            (folder / f"{problem.name}-{index}.hsaco").write_bytes(built.asm["hsaco"])
            (folder / f"{problem.name}-{index}.json").write_text(json.dumps(launch))


class Hip:
    def __init__(self, folder: Path) -> None:
        self.folder, self.library = folder, ctypes.CDLL(os.environ.get("TRITON_LIBHIP_PATH", "libamdhip64.so"))
        name = ctypes.create_string_buffer(256)
        self.call("hipDeviceGetName", name, len(name), 0)
        self.device = name.value.decode()

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            raise RuntimeError(f"{name} gave error {status}")

    def upload(self, array: Any) -> Any:
        pointer, size = ctypes.c_void_p(), ctypes.c_size_t(array.nbytes)
        self.call("hipMalloc", ctypes.byref(pointer), size)
        self.call("hipMemcpy", pointer, array.ctypes, size, ANY_DIRECTION)
        return pointer

    def download(self, buffer: Any, shape: tuple[int, ...]) -> Any:
        array = np.empty(shape, np.float32)
        self.call("hipMemcpy", array.ctypes, buffer, ctypes.c_size_t(array.nbytes), ANY_DIRECTION)
        return array

    def wait(self) -> None:
        self.call("hipDeviceSynchronize")

    def launcher(self, problem: Problem, index: int, buffers: Sequence[Any]) -> Launch:
        stem, module, function = f"{self.folder}/{problem.name}-{index}", ctypes.c_void_p(), ctypes.c_void_p()
        launch = json.loads(Path(f"{stem}.json").read_text())
        self.call("hipModuleLoad", ctypes.byref(module), f"{stem}.hsaco".encode())
        self.call("hipModuleGetFunction", ctypes.byref(function), module, problem.kernel.encode())
        scalars = [ctypes.c_int(each) if isinstance(each, int) else ctypes.c_float(each) for each in problem.scalars]
        # Triton adds the addresses of two scratch buffers, which these kernels leave alone.
        values = [*buffers, *scalars, ctypes.c_void_p(), ctypes.c_void_p()]
        pointers = (ctypes.c_void_p * len(values))(*(ctypes.cast(ctypes.pointer(v), ctypes.c_void_p) for v in values))
        shape = [*problem.grid(problem.settings[index]["BLOCK"]), 1, launch["threads"], 1, 1, launch["shared"]]
        return lambda: self.call("hipModuleLaunchKernel", function, *shape, None, pointers, None)


class Cuda:
    def __init__(self) -> None:
        # AMD's back end does not round f32 factors to TF32.
        os.environ["TRITON_F32_DEFAULT"] = "ieee"
        self.torch = importlib.import_module("torch")
        self.device = f"{self.torch.cuda.get_device_name()}, Triton {importlib.import_module('triton').__version__}"

    def upload(self, array: Any) -> Any:
        return self.torch.from_numpy(array).cuda()

    def download(self, buffer: Any, shape: tuple[int, ...]) -> Any:
        return buffer.cpu().numpy().reshape(shape)

    def wait(self) -> None:
        self.torch.cuda.synchronize()

    def launcher(self, problem: Problem, index: int, buffers: Sequence[Any]) -> Launch:
        settings = problem.settings[index]
        kernel = kernel_of(problem)[problem.grid(settings["BLOCK"])]
        return lambda: kernel(*buffers, *problem.scalars, **settings)


def seconds_of(launch: Launch, wait: Callable[[], None]) -> float:
    """The best of three runs of launches, each long enough to hide the wait at its end."""

    def run(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            launch()
        wait()
        return (time.perf_counter() - start) / count

    count = math.ceil(LEAST_SECONDS / run(1))
    return min(run(count) for _ in range(3))


def measure(side: Hip | Cuda, problem: Problem, arrays: Sequence[Any], wanted: Any, verbose: bool) -> float:
    """The seconds that the fastest of the settings takes. Each is checked first."""
    inputs, times = [side.upload(array) for array in arrays], []
    for index, settings in enumerate(problem.settings):
        output = side.upload(np.full(problem.output, np.nan, np.float32))
        launch = side.launcher(problem, index, [*inputs, output])
        launch()
        result = side.download(output, problem.output)
        np.testing.assert_allclose(result[..., ROWS, :], wanted, 0, problem.tolerance, err_msg=problem.name)
        assert not np.isnan(result).any(), f"{problem.name} left elements unwritten"
        times.append(seconds_of(launch, side.wait))
        if verbose:
            print(f"  {type(side).__name__} {settings}: {problem.rate(times[-1])}", file=sys.stderr)
    return min(times)


def run_all(sides: Sequence[Hip | Cuda], chosen: Sequence[Problem], verbose: bool) -> None:
    def row(name: str, *cells: str) -> None:
        print(f"{name:20}" + "".join(f"{cell:>20}" for cell in cells), flush=True)

    row("kernel", "hipvk", *(("CUDA", "hipvk/CUDA speed") if sides[1:] else ()))
    for problem in chosen:
        arrays = problem.arrays()
        wanted = problem.wanted(*arrays)
        times = [measure(side, problem, arrays, wanted, verbose) for side in sides]
        row(problem.name, *map(problem.rate, times), *(f"{theirs / times[0]:.2f}" for theirs in times[1:]))
    print("ran on " + "; ".join(side.device for side in sides))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("step", choices=["compile", "run"])
    add("folder", type=Path, help="for the code objects")
    add("filters", nargs="*", metavar="FILTER", help="part of a kernel's name")
    add("--arch", default="gfx1100", help="the target to compile for (default: gfx1100)")
    add("--small", action="store_true", help="use sizes that suit lavapipe, in both steps")
    add("--cuda", action="store_true", help="run Triton's CUDA back end too")
    add("-v", "--verbose", action="store_true", help="show the speed of each setting")
    options = parser.parse_intermixed_args()
    chosen = [each for each in problems(options.small) if any(word in each.name for word in options.filters or [""])]
    if not chosen:
        parser.error("no kernel matches")
    if options.step == "compile":
        compile_all(options.folder, options.arch, chosen)
    else:
        run_all([Hip(options.folder), *([Cuda()] if options.cuda else [])], chosen, options.verbose)


if __name__ == "__main__":
    main()
