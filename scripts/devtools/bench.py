"""Builds conformance/bench with clang for hipvk and with nvcc for CUDA, checks both results and compares speeds."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import chart, programs, runtime
from .console import ToolError, run, say, step
from .programs import Program

TIMEOUT_SECONDS = 300
CUDA = "CUDA"


@dataclass(frozen=True)
class Figure:
    """One line of a benchmark program's output; see bench.h."""

    name: str
    device: str
    small: bool
    kernel: bool
    seconds: float
    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.value:{',.0f' if self.value >= 100 else '.3g'}} {self.unit}"


def measure(path: Path, env: Mapping[str, str], small: bool) -> list[Figure]:
    """A program prints a figure only after it has checked the result."""
    command = [str(path)] + (["--small"] if small else [])
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise ToolError(f"timed out after {TIMEOUT_SECONDS} s") from error
    figures = [Figure(**json.loads(line)) for line in done.stdout.splitlines() if line.startswith("{")]
    if done.returncode != 0 or not figures:
        raise ToolError(f"exit status {done.returncode}: {done.stderr.strip()}")
    return figures


def build_for_cuda(nvcc: str, chosen: Sequence[Program], folder: Path) -> dict[Program, Path]:
    def build(program: Program) -> Path:
        output = folder / program.name.replace("/", "-")
        run([nvcc, "-O3", "-std=c++17", "-arch=native", "-x", "cu", program.source, "-o", output])
        return output

    with step("Building for CUDA"), ThreadPoolExecutor(programs.CORES) as pool:
        return dict(zip(chosen, pool.map(build, chosen), strict=True))


def row(name: str, *cells: object) -> None:
    print(f"{name:20}" + "".join(f"{cell!s:>24}" for cell in cells), flush=True)


def measure_sides(
    program: Program, sides: Mapping[str, Mapping[str, str]], cuda: Path | None, small: bool
) -> dict[str, list[Figure]]:
    """The figures of each side that passed. CUDA comes last, and takes the sizes that hipvk took."""
    figures: dict[str, list[Figure]] = {}
    for side, env in sides.items():
        try:
            figures[side] = measure(cuda if cuda and side == CUDA else program.path, env, small)
            small = figures[side][0].small
        except ToolError as error:
            print(f"{program.name} FAILED on {side}: {error}", flush=True)
    return figures


def compare(results: Iterable[Mapping[str, list[Figure]]], sides: Sequence[str], picture: Path | None) -> int:
    """Prints each figure, and in brackets its share of CUDA's speed."""
    row("benchmark", *sides)
    ratios: dict[str, dict[str, float]] = {side: {} for side in sides if side != CUDA and CUDA in sides}
    devices: dict[str, Figure] = {}
    failed = False
    for result in results:
        failed |= len(result) < len(sides)
        for figures in zip(*result.values(), strict=True):
            line = dict(zip(result, figures, strict=True))
            cells = {side: str(figure) for side, figure in line.items()}
            for side in ratios.keys() & line.keys() if CUDA in line else ():
                ratio = line[CUDA].seconds / line[side].seconds
                cells[side] += f" ({ratio:.2f})"
                if line[side].kernel:
                    ratios[side][line[side].name] = ratio
            row(figures[0].name, *(cells.get(side, "failed") for side in sides))
            devices |= line
    if ratios and all(ratios.values()) and not failed:
        means = (f"{statistics.geometric_mean(each.values()):.2f} of {len(each)} kernels" for each in ratios.values())
        row("geometric mean", *means)
        slowest = (min(zip(each.values(), each, strict=True)) for each in ratios.values())
        row("slowest kernel", *(f"{name} ({ratio:.2f})" for ratio, name in slowest))
        if picture:
            picture.write_text(chart.draw(ratios, devices[CUDA].device))
    for side, figure in devices.items():
        print(f"{side} ran on {figure.device}{', at small sizes' if figure.small else ''}")
    return 1 if failed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="part of a benchmark's file name")
    parser.add_argument("--small", action="store_true", help="use small sizes (the default on lavapipe)")
    parser.add_argument("--quick", action="store_true", help="rough figures, from programs that run side by side")
    parser.add_argument("--arch", action="append", default=[], help="a target; repeatable (default: gfx1030)")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the kernels' speeds beside CUDA's")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    everything = programs.discover("bench", options.arch)
    chosen = [each for each in everything if any(word in each.source.stem for word in options.filters or [""])]
    if not chosen:
        raise ToolError(f"no benchmark matches; there are {', '.join(each.source.stem for each in everything)}")
    env = runtime.on_path(runtime.base_environment(gpu=True), runtime.library(options))
    programs.require(chosen)
    with tempfile.TemporaryDirectory(prefix="hipvk-bench-") as temporary:
        nvcc = shutil.which("nvcc")
        if nvcc is None:
            if options.chart:
                raise ToolError("a chart needs CUDA's figures, and nvcc is not on PATH")
            say("nvcc is not on PATH, so there are no CUDA figures to compare with")
        cuda = build_for_cuda(nvcc, chosen, Path(temporary)) if nvcc else {}
        sides = {arch: {**env, "HIPVK_ARCH": arch} for arch in options.arch} or {"hipvk": env}
        if cuda:
            sides[CUDA] = dict(os.environ)
        if options.quick:
            turns = Path(temporary) / "turns"
            turns.touch()
            sides = {side: {**each, "BENCH_TURNS": str(turns)} for side, each in sides.items()}
        with ThreadPoolExecutor(programs.CORES if options.quick else 1) as pool:
            results = pool.map(lambda each: measure_sides(each, sides, cuda.get(each), options.small), chosen)
            return compare(results, list(sides), options.chart)
