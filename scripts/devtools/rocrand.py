"""Checks Debian 12's prebuilt rocRAND against the same generators run on the host."""

from __future__ import annotations

import argparse
import lzma
import subprocess
import tempfile
from pathlib import Path

from . import conformance, programs, runtime
from .environment import caches_in
from .paths import CACHE, CONFORMANCE, PACKED, TARGET
from .programs import Program

TREE = CACHE / "rocrand" / "usr"
LIBRARY = TREE / "lib" / "x86_64-linux-gnu" / "librocrand.so.1"
PACKED_LIBRARY = TARGET / f"{LIBRARY.name}.xz"
# Plain C++ against Debian's HIP 5.2, whose headers and library these paths put before the 6.2 ones.
PROGRAM = Program(
    "rocrand",
    CONFORMANCE / "rocrand" / "generators.cpp",
    (f"-I{TREE / 'include'}", f"-L{LIBRARY.parent}", "-lrocrand", "-Wl,--allow-shlib-undefined"),
    components=("sdk", "rocrand"),
)
CACHES_OFF = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    conformance.add_options(parser, timeout=300)
    parser.add_argument("--first-launch", action="store_true", help="time its largest kernel with caches off instead")
    options = parser.parse_args()
    programs.require([PROGRAM])
    with tempfile.TemporaryDirectory(prefix="hipvk-rocrand-") as temporary:
        # A folder with rocRAND alone: Debian's own libamdhip64.so.5 lies beside the original.
        alone = Path(temporary) / LIBRARY.name
        if PACKED:
            alone.write_bytes(lzma.decompress(PACKED_LIBRARY.read_bytes()))
        else:
            alone.symlink_to(LIBRARY)
        library = options.library = runtime.library(options)
        env = runtime.on_path(runtime.base_environment(options.gpu), library, alone.parent)
        if options.first_launch:
            env = {**env, **CACHES_OFF, **caches_in(Path(temporary))}
            return subprocess.call([PROGRAM.path, "--first-launch"], env=env)
        return conformance.run_suite([PROGRAM], options, env)
