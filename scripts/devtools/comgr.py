"""AMD's compiler library, in a form that can share a process with lavapipe."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path

from .paths import CACHE

LLVM = "libLLVM.so.19.1"
SHT_DYNSYM, STB_WEAK, STB_GNU_UNIQUE, SYMBOL_SIZE = 11, 2, 10, 24


def without_unique_symbols(library: bytes) -> bytearray:
    """The loader merges such symbols across the process, whatever their version, which mixes up two LLVMs."""
    elf = bytearray(library)
    table, entry_size, count = struct.unpack_from("<40xQ10xHH", elf)
    for index in range(count):
        kind, start, size = struct.unpack_from("<4xI16xQQ", elf, table + index * entry_size)
        for info in range(start + 4, start + size, SYMBOL_SIZE) if kind == SHT_DYNSYM else ():
            if elf[info] >> 4 == STB_GNU_UNIQUE:
                elf[info] = STB_WEAK << 4 | elf[info] & 15
    return elf


def fill(folder: Path, pins: Sequence[str]) -> None:
    """The libraries find each other in their own folder, so all but LLVM can be links."""
    original = CACHE / "amd-runtime" / "lib"
    (folder / "lib").mkdir(parents=True)
    for library in original.glob("*.so*"):
        if library.name != LLVM:
            (folder / "lib" / library.name).symlink_to(library)
    (folder / "lib" / LLVM).write_bytes(without_unique_symbols((original / LLVM).read_bytes()))
