"""Packs hipvk, the built programs and these scripts into a folder that needs only Python to run."""

from __future__ import annotations

import argparse
import lzma
import shutil
from pathlib import Path

from . import batches, debian, programs, rocrand, runtime
from .arguments import positive
from .console import ToolError, run, say, step
from .paths import CACHE, CONFORMANCE, DIST_LIB, PACKED, PACKED_MARK, ROOT, SCRIPTS

COMMANDS = ("bench", "conformance", "demo", "load", "random", "rocrand")
NEED_A_COMPILER = "rtc"


def strip(file: Path) -> None:
    run([CACHE / "bin" / "llvm-strip", file])


def clear(folder: Path, advice: str) -> None:
    """Leaves the folder with only its mark, which holds `advice`."""
    if (folder / PACKED_MARK).exists():
        shutil.rmtree(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ToolError(f"{folder} exists and is not an earlier pack; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PACKED_MARK).write_text(advice + "\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, or an earlier pack to replace")
    parser.add_argument("--random", type=positive, default=256, metavar="N", help="random kernels (default: 256)")
    programs.add_arch_option(parser)
    alone = "also pack the cases and the random kernels built for this target alone; repeatable"
    parser.add_argument("--alone", action="append", default=[], metavar="ARCH", help=alone)
    runtime.add_library_options(parser)
    options = parser.parse_args()
    folder: Path = options.folder.resolve()
    if PACKED or folder.is_relative_to(CONFORMANCE) or folder.is_relative_to(SCRIPTS):
        raise ToolError("pack from a checkout, into a folder outside conformance/ and scripts/")

    def packed(path: Path) -> Path:
        copy = folder / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        return copy

    library = runtime.library(options)
    chosen = [each for part in ("cases", "bench", "demo") for each in programs.discover(part, options.arch)]
    chosen += [each for arch in options.alone for each in programs.alone("cases", arch)]
    chosen = [each for each in chosen if each.source.parent.name != NEED_A_COMPILER]
    chosen.append(batches.DRIVER)
    if debian.archive():
        chosen.append(rocrand.PROGRAM)
    else:
        say(f"Leaving rocRAND out: fetching it needs {debian.NEEDS}")
    with step("Building the programs"):
        programs.require(chosen)

    with step(f"Packing into {folder}"):
        clear(folder, f"Written by hipvk's scripts/pack. Run scripts/{{{','.join(COMMANDS)}}}.")
        shutil.copytree(SCRIPTS / "devtools", packed(SCRIPTS / "devtools"), ignore=shutil.ignore_patterns("*.pyc"))
        for command in COMMANDS:
            shutil.copy(SCRIPTS / command, packed(SCRIPTS / command))
        # The sources name the variants, and nvcc compiles the benchmarks.
        shutil.copytree(CONFORMANCE, packed(CONFORMANCE), ignore=shutil.ignore_patterns(NEED_A_COMPILER))
        packed(DIST_LIB).mkdir()
        for file in library.glob("*.so*"):
            copy = packed(DIST_LIB / file.name)
            if file.is_symlink() and file.resolve().parent == library.resolve():
                copy.symlink_to(file.resolve().name)
            else:
                shutil.copy(file, copy)
                strip(copy)
        for program in chosen:
            shutil.copytree(program.path.parent, packed(program.path.parent))
            strip(packed(program.path))
        batches.pack(options.random, options.alone, packed)
        if rocrand.PROGRAM in chosen:
            packed(rocrand.PACKED_LIBRARY).write_bytes(lzma.compress(rocrand.LIBRARY.read_bytes(), preset=1))
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    print(f"{folder}: {len(chosen)} programs, {size / 1e6:.1f} MB")
    return 0
