"""Builds batches of random kernels: a code object for the device, and the outputs that the host gives."""

from __future__ import annotations

import hashlib
import itertools
import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import miscompiles, programs
from .console import run
from .generator.kernels import Kernel, generate
from .packages import locked
from .paths import CACHE, CONFORMANCE, TARGET
from .programs import Program

SOURCES = CONFORMANCE / "random"
FOLDER = TARGET / "random"
PACKED_INDEX = FOLDER / "index.json"
DRIVER = Program("random/driver", SOURCES / "driver.cpp")
ORACLE = Program("random/oracle", SOURCES / "oracle.cpp", ("-rdynamic", "-Wl,--as-needed"))
ARCHS = ("gfx1010", "gfx1030", "gfx1100", "gfx1151")
# These are built only on request, so that each seed keeps its place in the rotation.
GFX9_ARCHS = ("gfx900", "gfx906", "gfx908", "gfx90a", "gfx942")
GFX12_ARCHS = ("gfx1200", "gfx1201")
BATCH_SIZE = 16
MISCOMPILED = "miscompiled.json"
CLANG = [str(CACHE / "llvm/bin/clang++"), "--no-default-config", "-std=c++17", "-w", "-fno-exceptions"]
CLANG += ["-fno-crash-diagnostics", "-ferror-limit=3"]
EXACT = ["-ffp-contract=off", "-fno-strict-aliasing", "-fno-math-errno"]
DEVICE = ["-x", "hip", "--offload-device-only", "--no-gpu-bundle-output", "-nogpuinc", "-nogpulib"]
HOST = ["-x", "c++", "-O0", "-mf16c", "-mfma", "-Xclang", "-ffloat16-excess-precision=none", "-fPIC", "-shared"]
HOST += ["-nostdlib", "-fuse-ld=lld", "-fsanitize=undefined", "-fsanitize-trap=all", "-fno-sanitize=vptr,function"]


@dataclass(frozen=True)
class Target:
    arch: str
    wave: int
    level: int

    def __str__(self) -> str:
        return f"{self.arch} wave{self.wave} -O{self.level}"


TARGETS = tuple(itertools.starmap(Target, itertools.product(ARCHS, (32, 64), range(4))))
GFX9_TARGETS = tuple(itertools.starmap(Target, itertools.product(GFX9_ARCHS, (64,), range(4))))
GFX12_TARGETS = tuple(itertools.starmap(Target, itertools.product(GFX12_ARCHS, (32, 64), range(4))))
ALL_TARGETS = TARGETS + GFX9_TARGETS + GFX12_TARGETS


@dataclass(frozen=True)
class Batch:
    target: Target
    kernels: tuple[Kernel, ...]
    # Named by content. The first holds kernels.co; the second SEED.out, and serves every target of its wave size.
    code: Path
    expected: Path

    @property
    def miscompiled(self) -> list[int]:
        """The seeds that clang got wrong. The batch must be built."""
        seeds = json.loads((self.code / MISCOMPILED).read_text())
        seeds += miscompiles.WHEN_OPTIMISED if self.target.level else []
        return [kernel.seed for kernel in self.kernels if kernel.seed in seeds]


def source(kernels: Iterable[Kernel]) -> str:
    return '#include "kernel.h"\n\n' + "\n".join(kernel.source for kernel in kernels)


def device_flags(target: Target) -> list[str]:
    wave = "-mwavefrontsize64" if target.wave == 64 else "-mno-wavefrontsize64"
    return [*DEVICE, *EXACT, f"--offload-arch={target.arch}", wave, f"-O{target.level}"]


def plan(seeds: Sequence[int], targets: Sequence[Target], every: bool) -> list[Batch]:
    """Gives each seed one of the targets in rotation or, with `every`, all of them."""
    files = [*sorted(SOURCES.iterdir()), Path(miscompiles.__file__), CACHE / "llvm" / ".installed"]
    common = [file.read_bytes() for file in files]
    kernels = [generate(seed) for seed in seeds]

    def folder(*inputs: object) -> Path:
        return FOLDER / "built" / hashlib.sha256(repr((common, CLANG[1:], inputs)).encode()).hexdigest()[:24]

    batches = []
    for position, target in enumerate(targets):
        chosen = [kernel for kernel in kernels if every or kernel.seed % len(targets) == position]
        for start in range(0, len(chosen), BATCH_SIZE):
            part = tuple(chosen[start : start + BATCH_SIZE])
            batches.append(Batch(target, part, folder(part, device_flags(target)), folder(part, HOST, target.wave)))
    return batches


def make(folder: Path, batch: Batch, fill: Callable[[Path], None]) -> None:
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with locked(f"random-{folder.name[:2]}"), tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        if not folder.exists():
            draft = Path(temporary) / "draft"
            draft.mkdir()
            (draft / "kernels.hip").write_text(source(batch.kernels))
            fill(draft)
            (draft / "kernels.hip").unlink()
            draft.rename(folder)


def build(batch: Batch) -> None:
    def compile_in(folder: Path, flags: Sequence[str], output: str) -> None:
        run([*CLANG, *flags, "-I", SOURCES, "kernels.hip", "-o", output], cwd=folder)

    def expect(folder: Path) -> None:
        compile_in(folder, [*HOST, *EXACT], "kernels.so")
        launches = [kernel.launch for kernel in batch.kernels]
        run([ORACLE.path, "./kernels.so", str(batch.target.wave), *launches], cwd=folder)
        (folder / "kernels.so").unlink()

    def code(folder: Path) -> None:
        compile_in(folder, device_flags(batch.target), "kernels.co")
        disassembly = run([CACHE / "llvm/bin/llvm-objdump", "-d", "--symbolize-operands", folder / "kernels.co"])
        (folder / MISCOMPILED).write_text(json.dumps(sorted(miscompiles.find(disassembly))))

    make(batch.expected, batch, expect)
    make(batch.code, batch, code)


def pack(count: int, alone: Sequence[str], packed: Callable[[Path], Path]) -> None:
    """Builds the first `count` seeds, again for each target in `alone`, and copies them to where `packed` says."""
    programs.require([ORACLE])
    batches = plan(range(count), TARGETS, every=False)
    for arch in alone:
        batches += plan(range(count), [each for each in GFX9_TARGETS + GFX12_TARGETS if each.arch == arch], every=False)
    with ThreadPoolExecutor(programs.CORES) as pool:
        list(pool.map(build, batches))
    for batch in batches:
        for folder in (batch.code, batch.expected):
            shutil.copytree(folder, packed(folder), dirs_exist_ok=True)
    index = [[ALL_TARGETS.index(b.target), [k.seed for k in b.kernels], b.code.name, b.expected.name] for b in batches]
    packed(PACKED_INDEX).write_text(json.dumps(index))


def unpack(seeds: Sequence[int] | None, targets: Sequence[Target]) -> list[Batch]:
    """The packed batches, cut down to these seeds and targets."""
    batches = []
    for target, held, code, expected in json.loads(PACKED_INDEX.read_text()):
        kernels = tuple(generate(seed) for seed in held if seeds is None or seed in seeds)
        if kernels and ALL_TARGETS[target] in targets:
            batches.append(Batch(ALL_TARGETS[target], kernels, FOLDER / "built" / code, FOLDER / "built" / expected))
    return batches
