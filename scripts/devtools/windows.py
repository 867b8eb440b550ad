"""Cross-compiles the Windows DLLs into target/dist-windows. Needs MinGW-w64's gcc."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import environment, install
from .console import ToolError, run, say
from .paths import CACHE, ROOT, TARGET

TRIPLE = "x86_64-pc-windows-gnu"
GCC, DLLTOOL, OBJDUMP = (f"x86_64-w64-mingw32-{tool}" for tool in ("gcc", "dlltool", "objdump"))
DIST = TARGET / "dist-windows"
RUNTIMES = {5: "amdhip64.dll", 6: "amdhip64_6.dll", 7: "amdhip64_7.dll"}
# hipRTC's DLL is named for the major and the minor of its release.
COMPILERS = [f"hiprtc0{release}.dll" for release in (505, 507, 600, 601, 602, 603, 604, 700, 701, 702)]


def standard_library() -> tuple[list[str], dict[str, str]]:
    """Cargo's options and variables. A toolchain that lacks the target builds its standard library from the source."""
    if Path(run(["rustc", "--print", "target-libdir", "--target", TRIPLE]).strip()).is_dir():
        return [], {}
    version = install.COMPONENTS["rust-src"].pins[0].partition("=")[2]
    if run(["rustc", "--version"]).split()[1] != version:
        raise ToolError(f"run `rustup target add {TRIPLE}` first; only Rust {version} can do without")
    install.ensure("rust-src")
    # Cargo looks for the source in the sysroot, so rustc gets one that has it.
    real, own = Path(run(["rustc", "--print", "sysroot"]).strip()), TARGET / "sysroot"
    libraries = own / "lib" / "rustlib"
    shutil.rmtree(libraries, ignore_errors=True)
    libraries.mkdir(parents=True)
    for folder in (*(real / "lib" / "rustlib").glob("*-linux-*/"), CACHE / "rust-src" / "lib" / "rustlib" / "src"):
        (libraries / folder.name).symlink_to(folder)
    rustc = shlex.join([str(real / "bin" / "rustc"), "--sysroot", str(own)])
    environment.replace(own / "rustc", f'#!/bin/sh\nexec {rustc} "$@"\n', 0o755)
    return ["-Zbuild-std=std,panic_unwind"], {"RUSTC": str(own / "rustc"), "RUSTC_BOOTSTRAP": "1"}


def exports(library: Path) -> set[str]:
    table = run([OBJDUMP, "--private-headers", library]).partition("[Ordinal/Name Pointer] Table")[2]
    return set(re.findall(r"^\t\[ *\d+\].* (\w+)$", table.partition("\n\n")[0], re.MULTILINE))


def forward(name: str, functions: Sequence[str], import_library: str | None) -> None:
    """Links a DLL with no code, whose exports the loader takes from hipvk.dll."""
    with tempfile.TemporaryDirectory() as temporary:
        listing = Path(temporary) / "exports.def"
        listing.write_text(f"LIBRARY {name}\nEXPORTS\n" + "".join(f"{each} = hipvk.{each}\n" for each in functions))
        run([GCC, "-shared", "-nostdlib", "-s", "-Wl,--entry=0", listing, "-o", DIST / "bin" / name])
        if import_library:
            listing.write_text(f"LIBRARY {name}\nEXPORTS\n" + "\n".join(functions))
            run([DLLTOOL, "--input-def", listing, "--output-lib", DIST / "lib" / import_library], cwd=Path(temporary))


def build(debug: bool) -> None:
    if not shutil.which(GCC):
        raise ToolError(f"{GCC} is missing; install MinGW-w64 (gcc-mingw-w64-x86-64-win32 on Debian)")
    options, variables = standard_library()
    command = ["cargo", "build", "--locked", "--lib", "--target", TRIPLE, *options, *([] if debug else ["--release"])]
    if subprocess.call(command, cwd=ROOT, env={**os.environ, **variables}) != 0:
        raise ToolError("cargo failed")
    profile = "debug" if debug else "release"
    built = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / TRIPLE / profile / "hipvk.dll"

    shutil.rmtree(DIST, ignore_errors=True)
    shutil.copytree(ROOT / "headers", DIST / "include")
    for folder in ("bin", "lib"):
        (DIST / folder).mkdir()
    shutil.copy(built, DIST / "bin")
    prefix = "hipvk_entry_"
    functions = sorted(name.removeprefix(prefix) for name in exports(built) if name.startswith(prefix))
    for major, name in RUNTIMES.items():
        forward(name, functions, "amdhip64.lib" if major == 6 else None)
    compiling = [function for function in functions if function.startswith("hiprtc")]
    for name in COMPILERS:
        forward(name, compiling, "hiprtc.lib" if name == "hiprtc0602.dll" else None)
    say(f"Built {DIST.relative_to(ROOT)} ({profile})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--debug", action="store_true", help="use cargo's dev profile: quick to build, slow to run")
    build(parser.parse_args().debug)
    return 0
