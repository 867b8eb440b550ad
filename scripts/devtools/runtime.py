"""Chooses the HIP library and the Vulkan driver that a program runs on."""

from __future__ import annotations

import argparse
import atexit
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import environment, install
from .console import ToolError, say, step
from .paths import DIST_LIB, PACKED, SCRIPTS

SONAME = "libamdhip64.so.6"


def add_library_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--debug", action="store_true", help="build hipvk with scripts/build --debug")
    choice.add_argument(
        "--library",
        type=lambda text: Path(text).resolve(),
        metavar="DIR",
        help="use the libamdhip64 in DIR as it is (default: run scripts/build, then target/dist/lib)",
    )


def library(options: argparse.Namespace) -> Path:
    """The folder of the library under test. The default one is brought up to date first."""
    if options.library is None and not PACKED:
        with step("Building hipvk"):
            if subprocess.call([SCRIPTS / "build", *(["--debug"] if options.debug else [])], stdout=2) != 0:
                raise ToolError("scripts/build failed")
    folder: Path = options.library or DIST_LIB
    return folder if (folder / SONAME).exists() else renamed(folder)


def renamed(folder: Path) -> Path:
    """Offers the runtime of another major under the name that the programs ask for."""
    other = next(iter(sorted(folder.glob("libamdhip64.so*"))), None)
    if other is None:
        raise ToolError(f"{folder} holds no libamdhip64")
    say(f"{other.name} stands in for {SONAME}; cases that depend on HIP 6's rules may fail")
    links = Path(tempfile.mkdtemp(prefix="hipvk-library-"))
    atexit.register(shutil.rmtree, links)
    for file in folder.glob("*.so*"):
        (links / file.name).symlink_to(file)
    (links / SONAME).symlink_to(other)
    return links


def base_environment(gpu: bool) -> dict[str, str]:
    """Offers lavapipe alone or, with `gpu`, beside the machine's drivers. A packed folder has only the machine's."""
    if PACKED:
        return {**os.environ, **environment.KERNEL_CACHE}
    install.ensure("vulkan")
    env = environment.with_tools()
    if gpu:
        lavapipe = env.pop("VK_DRIVER_FILES")
        env = environment.prepend(env, "VK_ADD_DRIVER_FILES", Path(lavapipe))
        # A driver that the user chose stands; the one that env.sh chose does not.
        if os.environ.get("VK_DRIVER_FILES", lavapipe) != lavapipe:
            env["VK_DRIVER_FILES"] = os.environ["VK_DRIVER_FILES"]
    return env if gpu else environment.with_mesa_egl(env)


def on_path(env: dict[str, str], *folders: Path) -> dict[str, str]:
    return environment.prepend(env, "LD_LIBRARY_PATH", *folders)


def preloading(env: dict[str, str], folder: Path, scratch: Path, others: Sequence[str] = ()) -> dict[str, str]:
    # LD_PRELOAD cannot name a path that has a space in it.
    if " " in str(folder):
        (scratch / "preload").symlink_to(folder)
        folder = scratch / "preload"
    return environment.prepend(env, "LD_PRELOAD", folder / SONAME, *(folder / f"lib{name}.so" for name in others))
