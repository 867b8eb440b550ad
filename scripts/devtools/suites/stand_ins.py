"""Builds the idle runtime and the stand-ins for BLAS, from conformance/suites."""

from __future__ import annotations

import shutil
from collections import defaultdict
from pathlib import Path

from .. import install
from ..console import run
from ..paths import CONFORMANCE, HIPCC, ROOT
from ..runtime import SONAME

SOURCES = CONFORMANCE / "suites"
IDLE = "idle"
BLAS = "blas"
BLAS_MESSAGE = "BLAS stand-in:"


def shared_library(output: Path, *arguments: str | Path) -> None:
    output.parent.mkdir()
    flags = ["-O1", "-shared", "-fPIC", "-Wl,--as-needed", f"-Wl,-soname,{output.name}"]
    run([HIPCC, *flags, "-x", "c++", *arguments, "-o", output])


def build(folder: Path) -> None:
    """Fills the subfolders IDLE and BLAS."""
    install.ensure("sdk")
    versions = defaultdict(list)
    for line in (ROOT / "src/api/exports.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            name, version, *_ = line.split()
            versions[version].append(name)
    script, defaults = folder / "versions.map", folder / "defaults.cpp"
    script.write_text("".join(f"{version} {{ {'; '.join(names)}; }};\n" for version, names in versions.items()))
    weak = 'extern "C" __attribute__((weak)) long {}() {{ return 0; }}\n'
    defaults.write_text("".join(weak.format(name) for names in versions.values() for name in names))
    shared_library(folder / IDLE / SONAME, SOURCES / "idle_runtime.cpp", defaults, f"-Wl,--version-script={script}")
    shared_library(folder / BLAS / "libhipblas.so.2", SOURCES / "blas.cpp")
    shutil.copy(folder / BLAS / "libhipblas.so.2", folder / BLAS / "librocblas.so.4")
    script.unlink()
    defaults.unlink()
