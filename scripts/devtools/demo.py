"""Builds a HIP ray tracer against AMD's library, runs it there, then runs the same file through hipvk."""

from __future__ import annotations

import argparse
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

from . import programs, runtime
from .console import ToolError, say, step
from .paths import CONFORMANCE, PACKED, SDK, TARGET


def png(ppm: bytes) -> bytes:
    _, size, _, pixels = ppm.split(b"\n", 3)
    width, height = map(int, size.split())
    stride = 3 * width
    rows = b"".join(b"\0" + pixels[y * stride : (y + 1) * stride] for y in range(height))
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", type=Path, default=TARGET / "demo.png", help="default: target/demo.png")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    [program] = programs.variants(CONFORMANCE / "demo" / "spheres.hip")
    programs.require([program])
    env = runtime.base_environment(gpu=True)
    library = runtime.library(options)

    with tempfile.TemporaryDirectory(prefix="hipvk-demo-") as temporary:
        scratch = Path(temporary)
        command = [program.path, scratch / "spheres.ppm"]
        say(f"\nclang compiled {program.source.name} to AMD gfx1030 machine code, linked with AMD's {runtime.SONAME}.")
        if not PACKED:
            say(f"==> On AMD's runtime: {program.path.name}")
            if subprocess.call(command, env=runtime.on_path(env, SDK / "lib")) == 0:
                say("    It ran, so this machine has an AMD GPU with ROCm's driver.")
                command[1].unlink()
            else:
                say("    It fails, as it must without an AMD GPU.")
        with step(f"The same file on hipvk: LD_PRELOAD={library / runtime.SONAME} {program.path.name}"):
            if status := subprocess.call(command, env=runtime.preloading(env, library, scratch)):
                raise ToolError(f"the program ended with status {status}")
        try:
            options.picture.parent.mkdir(parents=True, exist_ok=True)
            options.picture.write_bytes(png(command[1].read_bytes()))
        except OSError as error:
            raise ToolError(f"cannot write the picture: {error}") from error
    print(f"Wrote {options.picture}")
    return 0
