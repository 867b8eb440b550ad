"""Packs one suite, small enough to copy, for a machine that has only Python."""

from __future__ import annotations

import mmap
import re
import shutil
import struct
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..console import ToolError, run
from ..pack import clear
from ..paths import CACHE, PACKED_MARK, SCRIPTS, TARGET
from . import stand_ins
from .catalog import Suite

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
SHF_COMPRESSED = 0x800
STAND_INS = "stand-ins"


def archive(suite: Suite, arch: str) -> Path:
    return TARGET / f"{suite.name}-{arch}.tar.xz"


def debug_sections(image: mmap.mmap, elf: int) -> Iterator[range]:
    """The compressed sections of the code object at `elf`. Only debug information is stored that way."""
    table, entry_size, count = struct.unpack_from("<Q10xHH", image, elf + 0x28)
    for index in range(count):
        flags, offset, size = struct.unpack_from("<8xQ8xQQ", image, elf + table + index * entry_size)
        if flags & SHF_COMPRESSED:
            yield range(elf + offset, elf + offset + size)


def unused_ranges(image: mmap.mmap, arch: str) -> Iterator[range]:
    """What a file's plain offload bundles hold for other targets or for a debugger, in order."""
    start = image.find(MAGIC)
    while start >= 0:
        (count,) = struct.unpack_from("<Q", image, start + len(MAGIC))
        at = end = start + len(MAGIC) + 8
        for _ in range(count):
            offset, size, length = struct.unpack_from("<QQQ", image, at)
            name = image[at + 24 : at + 24 + length].decode()
            at += 24 + length
            end = max(end, start + offset + size)
            if arch in re.split("[-:]", name):
                yield from debug_sections(image, start + offset)
            elif size:
                yield range(start + offset, start + offset + size)
        start = image.find(MAGIC, end)


def copy_with_holes(source: Path, copy: Path, arch: str) -> None:
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image, copy.open("wb") as out:
        for hole in unused_ranges(image, arch):
            out.write(image[out.tell() : hole.start])
            out.seek(hole.stop)
        out.write(image[out.tell() :])
        out.truncate()
    shutil.copymode(source, copy)


def pack(suite: Suite, arch: str, folder: Path) -> None:
    clear(folder, f"Run scripts/suites {suite.name} --arch {arch} --library DIR.")
    (folder / TARGET.name).mkdir()
    shutil.copytree(SCRIPTS / "devtools", folder / "scripts/devtools", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(SCRIPTS / "suites", folder / "scripts")
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        tree = Path(temporary)
        (tree / STAND_INS).mkdir()
        stand_ins.build(tree / STAND_INS)
        for source in {file for pattern in suite.files for file in CACHE.glob(pattern)}:
            copy = tree / source.relative_to(CACHE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink():
                copy.symlink_to(source.readlink())
            else:
                copy_with_holes(source, copy, arch)
        # A fast search with a long memory: the programs repeat each other's kernels and tables.
        compress = "--use-compress-program=xz --lzma2=preset=2,dict=64MiB"
        output = folder / TARGET.name / archive(suite, arch).name
        run(["tar", "--create", "--sparse", "--sort=name", compress, "--file", output, "--directory", tree, "."])


def unpack(suite: Suite, arch: str, tree: Path) -> None:
    if not archive(suite, arch).exists():
        raise ToolError(f"this pack has no {suite.name} for {arch}; its file {PACKED_MARK} says how to run it")
    with tarfile.open(archive(suite, arch), "r|xz") as contents:
        contents.extraction_filter = getattr(tarfile, "data_filter", None)
        contents.extractall(tree)
