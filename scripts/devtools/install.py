"""Installs pinned tools into .cache. Whatever is already there is left alone."""

from __future__ import annotations

import platform
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import comgr, debian, environment
from .console import ToolError, run, step
from .packages import conda, locked, pip, wheel
from .paths import CACHE


@dataclass(frozen=True)
class Component:
    """One folder of the cache."""

    about: str
    pins: Sequence[str]
    fill: Callable[[Path, Sequence[str]], None]
    needs: Sequence[str] = ()


def conda_alone(folder: Path, pins: Sequence[str]) -> None:
    conda(folder, pins, dependencies=False)


def bookworm(folder: Path, pins: Sequence[str]) -> None:
    debian.unpack(folder, "bookworm", pins)


def sid(folder: Path, pins: Sequence[str]) -> None:
    debian.unpack(folder, "sid", pins)


def rocprim(folder: Path, pins: Sequence[str]) -> None:
    debian.unpack(folder, "sid", pins, only=("*reduce*", "*scan*", "*radix_sort*", "*histogram*"))


def amd_headers(folder: Path, pins: Sequence[str]) -> None:
    """Triton's wheel carries AMD's headers."""
    inside = "triton/backends/amd/include/"
    folder.mkdir()
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        with zipfile.ZipFile(wheel(pins[0], "3.11")) as archive:
            archive.extractall(temporary, [name for name in archive.namelist() if name.startswith(inside)])
        (Path(temporary) / inside).rename(folder / "include")


def libraries(folder: Path, pins: Sequence[str]) -> None:
    """Unpacks packages for PYTHONPATH, without the tools for CUDA that are a third of Triton."""
    unused = ("triton/backends/nvidia/bin/", "triton/backends/nvidia/lib/cupti")
    for pin in pins:
        with zipfile.ZipFile(wheel(pin, "{}.{}".format(*sys.version_info))) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if not name.startswith(unused)])


def sdk(folder: Path, pins: Sequence[str]) -> None:
    """Lays out what clang expects of a ROCm tree."""
    amd_headers(folder, pins)
    (folder / "lib").symlink_to("../amd-runtime/lib")
    (folder / "amdgcn").symlink_to("../device-libs/lib/amdgcn")


def vulkan(folder: Path, pins: Sequence[str]) -> None:
    conda(folder, pins)
    # Lavapipe needs a newer C++ library than the system's, which a HIP program would load first.
    # Only these go on LD_LIBRARY_PATH: the whole prefix would shadow the system's zlib, libxml2 and others.
    (folder / "loader").mkdir()
    for name in ("libvulkan.so.1", "libstdc++.so.6", "libgcc_s.so.1"):
        (folder / "loader" / name).symlink_to(f"../lib/{name}")


def opengl(folder: Path, pins: Sequence[str]) -> None:
    """What these packages need is lavapipe's too, and a process must get one copy of it."""
    conda_alone(folder, pins)
    for library in environment.VULKAN.glob("lib/*.so*"):
        (folder / "lib" / library.name).symlink_to(f"../../vulkan/lib/{library.name}")
    (folder / "loader").mkdir()
    for name in ("libEGL.so.1", "libGLdispatch.so.0"):
        (folder / "loader" / name).symlink_to(f"../lib/{name}")
    # The manifest names its library without a folder, and that folder is not on the search path.
    manifest = (folder / "share/glvnd/egl_vendor.d/50_mesa.json").read_text()
    (folder / "mesa.json").write_text(manifest.replace('"libEGL_mesa', f'"{folder}/lib/libEGL_mesa'))


def linters(folder: Path, pins: Sequence[str]) -> None:
    conda_alone(folder, [pin for pin in pins if "==" not in pin])
    pip("install", "--target", folder / "python", *(pin for pin in pins if "==" in pin))


def wheels(folder: Path, pins: Sequence[str]) -> None:
    pip("install", "--no-compile", "--target", folder, *pins)


def crates(folder: Path, pins: Sequence[str]) -> None:
    run(["cargo", "install", "--debug", "--locked", "--root", folder, *pins])


COMPONENTS = {
    "llvm": Component(
        "clang 19, lld and LLVM's tools",
        # Old C and C++ libraries, so that the programs built here run on other machines.
        [
            "clangxx=19.1.7",
            "clang-tools=19.1.7",
            "lld=19.1.7",
            "llvm-tools=19.1.7",
            "libstdcxx-devel_linux-64=12",
            "libgcc-devel_linux-64=12",
            "sysroot_linux-64=2.28",
        ],
        conda,
    ),
    "amd-runtime": Component("AMD's libamdhip64.so.6", ["hip-runtime-amd=6.3.3"], conda),
    "device-libs": Component("AMD's device libraries", ["rocm-device-libs=6.4.3"], conda_alone),
    "sdk": Component("AMD's HIP 6.2 headers", ["triton==3.3.1"], sdk, needs=["llvm", "amd-runtime", "device-libs"]),
    "hip7": Component("AMD's HIP 7.1 API headers", ["triton==3.9.0"], amd_headers),
    "vulkan": Component(
        "lavapipe, the Vulkan loader, the validation layer and spirv-val",
        [
            "mesa-lavapipe=26.2.3",
            "libvulkan-loader=1.4.357.0",
            "vulkan-validation-layers=1.4.341.0",
            "spirv-tools=2026.4",
        ],
        vulkan,
    ),
    "vulkan-headers": Component("Vulkan's C headers", ["libvulkan-headers=1.4.341.0"], conda_alone),
    "opengl": Component(
        "Mesa's EGL with llvmpipe",
        ["mesa-libgallium=26.2.3", "libglvnd=1.7.0", "libegl=1.7.0", "libegl-devel=1.7.0", "libgl-devel=1.7.0"],
        opengl,
        needs=["vulkan"],
    ),
    "openmpi": Component("Open MPI", ["openmpi=4.1.6"], conda),
    "rust-src": Component("the source of Rust's standard library", ["rust-src=1.95.0"], conda_alone),
    "linters": Component("shellcheck, ruff and mypy", ["shellcheck=0.11.0", "ruff==0.16.9", "mypy==2.5.0"], linters),
    "cargo-fuzz": Component("cargo-fuzz", ["cargo-fuzz@0.13.2"], crates),
    "cmake": Component("CMake and Ninja", ["cmake==3.31.6", "ninja==1.13.0"], wheels),
    "comgr": Component("AMD's comgr and libhiprtc, for use beside lavapipe", [], comgr.fill, needs=["amd-runtime"]),
    "numpy": Component("NumPy, for the Python clients", ["numpy==2.2.6"], libraries),
    "hip-python": Component(
        "hip-python",
        ["hip-python==10.0.0.0.1.2", "rocm-bindings-core==10.0.0.0.1.2", "rocm-bindings-hip==10.0.0.0.1.2"],
        libraries,
    ),
    "tinygrad": Component("tinygrad", ["tinygrad==0.14.0"], libraries),
    "triton-3.3": Component("Triton 3.3", ["triton==3.3.1", "setuptools==80.9.0"], libraries),
    "triton-3.9": Component("Triton 3.9", ["triton==3.9.0"], libraries),
    "cupy": Component("CuPy for ROCm 7", ["cupy-rocm-7-0==14.2.0"], libraries),
    "rocrand": Component(
        "Debian 12's rocRAND and HIP 5.2",
        ["librocrand1=5.3.3-4", "librocrand-dev=5.3.3-4", "libamdhip64-5=5.2.3-8", "libamdhip64-dev=5.2.3-8"],
        bookworm,
    ),
    "rocsparse": Component(
        "Debian 12's rocSPARSE (1.3 GB)", ["librocsparse0=5.3.0+dfsg-2", "librocsparse-dev=5.3.0+dfsg-2"], bookworm
    ),
    # Sid keeps only its newest versions, so these cannot be pinned.
    "sid": Component(
        "Debian sid's rocRAND, its tests and the C libraries they need",
        ["librocrand1", "librocrand1-tests", "libc6", "libstdc++6", "libgcc-s1", "libgomp1"],
        sid,
    ),
    "rocminfo": Component("Debian sid's rocminfo", ["rocminfo"], sid),
    "rocprim": Component("four kinds of Debian sid's rocPRIM tests (1.5 GB)", ["librocprim-tests"], rocprim),
    "ggml": Component("Debian sid's ggml and its HIP back end (1.3 GB)", ["libggml0", "libggml0-backend-hip"], sid),
    "sid-sparse": Component("Debian sid's rocSPARSE (1.7 GB)", ["librocsparse1"], sid),
}
DEFAULT = ("sdk", "vulkan")


def install(name: str) -> None:
    component = COMPONENTS[name]
    for needed in component.needs:
        install(needed)
    folder = CACHE / name
    stamp = folder / ".installed"
    # The path counts because a conda prefix does not survive a move, and Python's version because of extensions.
    for_python = component.fill in (linters, libraries)
    identity = [str(folder), *component.pins] + ([sys.implementation.cache_tag] if for_python else [])
    wanted = "\n".join(identity) + "\n"
    with locked(name):
        if stamp.exists() and stamp.read_text() == wanted:
            return
        with step(f"Installing {component.about}"):
            if folder.exists():
                shutil.rmtree(folder)
            component.fill(folder, component.pins)
            stamp.write_text(wanted)


def ensure(*names: str) -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        raise ToolError("the pinned tools exist for x86-64 Linux only")
    for name in names:
        install(name)
    with locked("environment"):
        environment.write_entry_points()
