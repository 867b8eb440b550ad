"""Builds conformance/bench with clang for hipvk and with nvcc for CUDA, checks both results and compares speeds."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import programs, runtime
from .console import ToolError, run, say, step
from .programs import Program

TIMEOUT_SECONDS = 300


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


def measure(path: Path, env: Mapping[str, str] | None, small: bool) -> list[Figure]:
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
    print(f"{name:20}" + "".join(f"{cell!s:>20}" for cell in cells), flush=True)


def compare(chosen: Sequence[Program], env: Mapping[str, str], cuda: Mapping[Program, Path], small: bool) -> int:
    row("benchmark", "hipvk", *(("CUDA", "hipvk/CUDA speed") if cuda else ()))
    ratios: dict[str, float] = {}
    devices: dict[str, Figure] = {}
    failed = False
    for program in chosen:
        side = "hipvk"
        try:
            ours = measure(program.path, env, small)
            devices[side] = ours[0]
            if not cuda:
                for figure in ours:
                    row(figure.name, figure)
                continue
            side = "CUDA"
            theirs = measure(cuda[program], None, ours[0].small)
            devices[side] = theirs[0]
        except ToolError as error:
            print(f"{program.name} FAILED on {side}: {error}", flush=True)
            failed = True
            continue
        for figure, reference in zip(ours, theirs, strict=True):
            ratio = reference.seconds / figure.seconds
            row(figure.name, figure, reference, f"{ratio:.2f}")
            if figure.kernel:
                ratios[figure.name] = ratio
    if ratios and not failed:
        row("geometric mean", f"of {len(ratios)} kernels", "", f"{statistics.geometric_mean(ratios.values()):.2f}")
        slowest = min(ratios, key=ratios.__getitem__)
        row("slowest kernel", slowest, "", f"{ratios[slowest]:.2f}")
    for side, figure in devices.items():
        print(f"{side} ran on {figure.device}{', at small sizes' if figure.small else ''}")
    return 1 if failed else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="part of a benchmark's file name")
    parser.add_argument("--small", action="store_true", help="use small sizes (the default on lavapipe)")
    programs.add_arch_option(parser)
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
            say("nvcc is not on PATH, so there are no CUDA figures to compare with")
        return compare(chosen, env, build_for_cuda(nvcc, chosen, Path(temporary)) if nvcc else {}, options.small)
