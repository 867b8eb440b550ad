"""Runs seeded random kernels on hipvk and compares every byte of their output with the same code run on the host."""

from __future__ import annotations

import argparse
import re
import resource
import shutil
import signal
import struct
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import batches, programs, runtime
from .arguments import add_gpu, add_jobs, positive
from .batches import Batch, Target
from .cases import Runner
from .console import ToolError, say
from .environment import caches_in
from .generator.kernels import Kernel
from .generator.layout import locate
from .paths import PACKED

DEFAULT_SEEDS = range(2000)
SHOWN_WORDS = 3
SHOWN_LINES = 6


@dataclass(frozen=True)
class Failure:
    seed: int
    target: Target
    reason: str

    def __str__(self) -> str:
        return f"FAIL seed {self.seed} {self.target}: " + self.reason.strip().replace("\n", "\n        ")

    @property
    def command(self) -> str:
        return f"scripts/random {self.seed} --arch {self.target.arch} --wave {self.target.wave} -O{self.target.level}"


def seed_range(text: str) -> range:
    found = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not seeds or seeds[-1] >= 2**32:
        raise argparse.ArgumentTypeError(f"{text} is neither a 32-bit seed nor FIRST-LAST")
    return seeds


def difference(kernel: Kernel, actual: bytes, expected: bytes) -> str | None:
    if actual == expected:
        return None
    if len(actual) != len(expected):
        return f"{len(actual)} bytes of output, not {len(expected)}"
    pairs = zip(struct.iter_unpack("<I", actual), struct.iter_unpack("<I", expected), strict=True)
    wrong = [(4 * index, got, want) for index, ((got,), (want,)) in enumerate(pairs) if got != want]
    lines = [f"{locate(at, kernel.threads)} is {got:#010x}, not {want:#010x}" for at, got, want in wrong[:SHOWN_WORDS]]
    return "\n".join([f"{len(wrong)} words differ", *lines])


def invalid_modules(runner: Runner, dumps: Path) -> str:
    problems = runner.validation_problems(sorted(dumps.rglob("*.spv")), layer_log=None)
    return "".join(f"{summary}: {detail}" for summary, detail in problems)


def launch(runner: Runner, batch: Batch, kernels: Sequence[Kernel], scratch: Path) -> str:
    """Runs kernels until one fails, and says why the driver stopped."""
    env = runtime.on_path(runner.env, runner.library)
    env |= {**caches_in(scratch), "HIPVK_ARCH": batch.target.arch}
    if runner.validate:
        env["HIPVK_DUMP"] = str(scratch / "dump")
    # Recursion goes five frames deep, and frames at -O0 are large.
    stack = 4096 if batch.target.level else 16384
    seconds = int(runner.timeout) // (batches.BATCH_SIZE + 1)
    command = [batches.DRIVER.path, batch.code / "kernels.co", str(stack), str(seconds)]
    status, output = runner.execute([*map(str, command), *(kernel.launch for kernel in kernels)], env, scratch)
    if status == 0:
        return ""
    reason = f"timed out after {seconds} s" if status == -signal.SIGALRM else runner.describe(status)
    return "\n".join([reason, *output.splitlines()[-SHOWN_LINES:]])


def check(runner: Runner, batch: Batch, kept: Path | None) -> list[Failure]:
    failures = []
    waiting = [kernel for kernel in batch.kernels if kernel.seed not in batch.miscompiled]
    while waiting:
        # A process for each kernel ties an invalid module to its seed.
        kernels = waiting[:1] if runner.validate else waiting[:]
        with tempfile.TemporaryDirectory(prefix="hipvk-random-") as temporary:
            scratch = Path(temporary)
            stopped = launch(runner, batch, kernels, scratch)
            for kernel in kernels:
                waiting.pop(0)
                name = f"{kernel.seed}.out"
                finished = (scratch / name).exists()
                reasons = [invalid_modules(runner, scratch / "dump")]
                if finished:
                    expected = (batch.expected / name).read_bytes()
                    reasons.append(difference(kernel, (scratch / name).read_bytes(), expected) or "")
                if not finished or kernel is kernels[-1]:
                    reasons.append(stopped or ("" if finished else "no output"))
                if any(reasons):
                    failures.append(Failure(kernel.seed, batch.target, "\n".join(filter(None, reasons))))
                if not finished:
                    break
            if kept and (scratch / "dump").exists():
                shutil.copytree(scratch / "dump", kept, dirs_exist_ok=True)
    return failures


def keep(batch: Batch) -> Path:
    """Leaves a lone kernel's source where it can be read and compiled by hand."""
    folder = batches.FOLDER / f"{batch.kernels[0].seed}-{str(batch.target).replace(' -', ' ').replace(' ', '-')}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    flags = " ".join([*batches.CLANG[1:], *batches.device_flags(batch.target)])
    (folder / "kernel.hip").write_text(f"// clang++ {flags} kernel.hip\n{batches.source(batch.kernels)}")
    shutil.copy(batches.SOURCES / "kernel.h", folder)
    say(f"The kernel's files are in {folder}")
    return folder


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("seeds", nargs="*", type=seed_range, metavar="SEEDS", help="a seed or FIRST-LAST (default: 0-1999)")
    archs = batches.ARCHS + batches.GFX9_ARCHS + batches.GFX12_ARCHS
    add("--arch", action="append", choices=archs, help="only this target; repeatable")
    add("--wave", action="append", type=int, choices=(32, 64), help="only this wave size")
    add("-O", dest="level", action="append", type=int, choices=range(4), help="only this level; repeatable")
    add("--every", action="store_true", help="build each seed in every way, not in one chosen by rotation")
    add("--validate", action="store_true", help="check each module with spirv-val (the default for one seed)")
    add("--build-only", action="store_true", help="compile and run on the host, but not on hipvk")
    add_jobs(parser)
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for each kernel (default: 120)")
    add_gpu(parser)
    runtime.add_library_options(parser)
    options = parser.parse_args()
    if PACKED and (options.every or options.validate or options.build_only):
        parser.error("--every, --validate and --build-only need the tools, which a pack lacks")
    return options


def main() -> int:
    options = parse()
    seeds = sorted({seed for each in options.seeds for seed in each})
    targets = [
        target
        for target in (batches.ALL_TARGETS if options.arch else batches.TARGETS)
        if all(value in (getattr(options, name) or [value]) for name, value in vars(target).items())
    ]
    if not targets:
        raise ToolError("gfx9 has no wave32")
    programs.require([batches.DRIVER] if PACKED else [batches.DRIVER, batches.ORACLE])
    if PACKED:
        chosen = batches.unpack(seeds or None, targets)
    else:
        chosen = batches.plan(seeds or DEFAULT_SEEDS, targets, options.every)
    if not chosen:
        raise ToolError("none of those kernels was packed")
    alone = len(seeds) == 1
    runner = None
    if not options.build_only:
        limit = options.timeout * (batches.BATCH_SIZE + 1)
        validate = (options.validate or alone) and not PACKED
        runner = Runner(runtime.base_environment(options.gpu), runtime.library(options), limit, validate)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    skipped: list[int] = []

    def attempt(batch: Batch) -> list[Failure]:
        kept = keep(batch) if alone else None
        try:
            if not PACKED:
                batches.build(batch)
        except ToolError as error:
            if len(batch.kernels) == 1:
                return [Failure(batch.kernels[0].seed, batch.target, f"did not build: {error}")]
            singles = [batches.plan([kernel.seed], [batch.target], every=True)[0] for kernel in batch.kernels]
            return [failure for single in singles for failure in attempt(single)]
        if kept:
            shutil.copy(batch.code / "kernels.co", kept)
        skipped.extend(batch.miscompiled)
        return check(runner, batch, kept) if runner else []

    failures: list[Failure] = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for done, (batch, found) in enumerate(zip(chosen, pool.map(attempt, chosen), strict=True), 1):
            count = sum(kernel.seed not in skipped for kernel in batch.kernels)
            print(
                f"[{done}/{len(chosen)}] {batch.target}: {count - len(found)} of {count}", *found, sep="\n", flush=True
            )
            failures += found
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        if runner:
            runner.stop()
    print("", *(failure.command for failure in sorted(failures, key=lambda each: each.seed)), sep="\n")
    if skipped:
        print("Left out, as clang miscompiles them (scripts/devtools/miscompiles.py):", *sorted(skipped))
    total = sum(len(batch.kernels) for batch in chosen) - len(skipped)
    print(f"{total - len(failures)} {'passed' if runner else 'built'}, {len(failures)} failed, {len(skipped)} skipped")
    return 1 if failures else 0
