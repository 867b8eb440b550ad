"""Builds the Windows DLLs, and runs a Windows program of each HIP major on them, under Wine on lavapipe."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import install, runtime, windows
from .cases import Runner
from .console import ToolError, run, step
from .paths import CACHE, CONFORMANCE, ROOT, SDK, TARGET

NEEDS = "MinGW-w64, Wine and Xvfb (on Debian: gcc-mingw-w64-x86-64-win32 wine wine64 xvfb xauth)"
CAN_RUN = all(map(shutil.which, (windows.GCC, "wine", "wineserver", "xvfb-run")))
SOURCES = CONFORMANCE / "windows"
WANTED_OUTPUT = ("a kernel says 1099511627776 and 1.50e+03", "all results are right")
# Without .NET and HTML, Wine offers no downloads. Without the menu builder, it leaves the user's desktop alone.
WINE = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
TIMEOUT = 600


def check_exports() -> None:
    """Each runtime DLL has all that the Linux libraries have."""
    rows = [line.split() for line in (ROOT / "src/api/exports.txt").read_text().splitlines() if line[:1] not in "#"]
    listed, wanted = {row[0] for row in rows}, {row[0] for row in rows if "!" not in row}
    for name in windows.RUNTIMES.values():
        found = windows.exports(windows.DIST / "bin" / name)
        if differences := (wanted - found) | (found - listed):
            raise ToolError(f"{name} and exports.txt differ in {', '.join(sorted(differences))}")


def build_programs(folder: Path) -> None:
    shutil.copytree(windows.DIST / "bin", folder, dirs_exist_ok=True)
    hip = ["--no-default-config", "--target=x86_64-pc-windows-msvc", "--offload-arch=gfx1030", "-nogpuinc", "-O2"]
    # The device libraries were built on Linux, with its wchar_t.
    hip += [f"--rocm-path={SDK}", "--hip-version=6.2.41134", "-fno-short-wchar"]
    kernels = folder / "kernels.obj"
    run([CACHE / "llvm/bin/clang++", *hip, "-c", SOURCES / "kernels.hip", "-o", kernels])
    gcc = [windows.GCC, "-O1", "-Wall", "-Werror", f"-I{windows.DIST / 'include'}"]
    run([*gcc, "-shared", SOURCES / "bcryptprimitives.c", "-o", folder / "bcryptprimitives.dll"])
    run([*gcc, "-shared", SOURCES / "plugin.c", folder / windows.RUNTIMES[7], "-o", folder / "plugin.dll"])
    for major, name in windows.RUNTIMES.items():
        libraries = [
            windows.DIST / "lib/hiprtc.lib",
            windows.DIST / "lib/amdhip64.lib" if major == 6 else folder / name,
        ]
        run([*gcc, f"-DMAJOR={major}", SOURCES / "program.c", kernels, *libraries, "-o", folder / f"hip{major}.exe"])


def run_programs(folder: Path) -> None:
    env = {**runtime.base_environment(gpu=False), **WINE, "WINEPREFIX": str(TARGET / "wine")}
    for name in ("HIP_PATH", "ROCM_PATH"):
        env.pop(name, None)
    runner = Runner(env, folder, TIMEOUT, validate=False)
    for major in windows.RUNTIMES:
        with step(f"Running the HIP {major} program"):
            # Wine's Vulkan needs a display.
            status, output = runner.execute(["xvfb-run", "--auto-servernum", "wine", f"hip{major}.exe"], env, folder)
            subprocess.call(["wineserver", "--kill"], env=env)
            subprocess.call(["wineserver", "--wait"], env=env)
            if status != 0 or not all(line in output.splitlines() for line in WANTED_OUTPUT):
                raise ToolError(f"hip{major}.exe failed ({runner.describe(status)}):\n{output}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--debug", action="store_true", help="build the DLLs with scripts/build-windows --debug")
    options = parser.parse_args()
    if not CAN_RUN:
        raise ToolError(f"this needs {NEEDS}")
    install.ensure("sdk")
    windows.build(options.debug)
    check_exports()
    with tempfile.TemporaryDirectory(prefix="hipvk-wine-") as temporary:
        build_programs(Path(temporary))
        run_programs(Path(temporary))
    print("The programs of HIP 5, 6 and 7 passed under Wine")
    return 0
