"""The environment that selects the cached tools, for Python callers and, as .cache/env.sh, for shells."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from .paths import CACHE, HIPCC, SCRIPTS, SDK

VULKAN = CACHE / "vulkan"
SEARCH_PATHS = {"PATH": CACHE / "bin", "LD_LIBRARY_PATH": VULKAN / "loader"}
LAVAPIPE = VULKAN / "share/vulkan/icd.d/lvp_icd.x86_64.json"
# Keeps tests out of the user's own cache.
KERNEL_CACHE = {"HIPVK_CACHE_DIR": str(CACHE / "hipvk")}
SETTINGS = {
    "VK_DRIVER_FILES": str(LAVAPIPE),
    "VK_ADD_LAYER_PATH": str(VULKAN / "layers"),
    "MESA_SHADER_CACHE_DISABLE": "false",
    "MESA_SHADER_CACHE_DIR": str(CACHE / "mesa"),
    **KERNEL_CACHE,
}
# Linked one by one: the prefixes also hold an `ld` and an `as` that would shadow the system's.
PROGRAMS = (
    "llvm/bin/clang*",
    "llvm/bin/*lld",
    "llvm/bin/llvm-*",
    "vulkan/bin/spirv-*",
    "linters/bin/shellcheck",
    "linters/python/bin/ruff",
)


def prepend(env: Mapping[str, str], name: str, *paths: Path) -> dict[str, str]:
    return {**env, name: os.pathsep.join(filter(None, [*map(str, paths), env.get(name)]))}


def caches_in(folder: Path) -> dict[str, str]:
    """Puts hipvk's cache, and those of drivers that have no other setting, in a scratch folder."""
    return {"XDG_CACHE_HOME": str(folder), "HIPVK_CACHE_DIR": str(folder / "hipvk")}


def with_tools() -> dict[str, str]:
    """This process's environment as it would be after sourcing env.sh."""
    env = {**os.environ, **SETTINGS}
    # Lavapipe would take texture functions of another width from its cache, and give wrong results.
    if width := env.get("LP_NATIVE_VECTOR_WIDTH"):
        env["MESA_SHADER_CACHE_DIR"] += f"-{width}"
    for name, path in SEARCH_PATHS.items():
        env = prepend(env, name, path)
    return env


def with_mesa_egl(env: Mapping[str, str]) -> dict[str, str]:
    """Makes llvmpipe the only OpenGL, once the component `opengl` is installed."""
    chosen = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(CACHE / "opengl/mesa.json"), "LIBGL_ALWAYS_SOFTWARE": "true"}
    return prepend({**env, **chosen}, "LD_LIBRARY_PATH", CACHE / "opengl/loader")


def replace(path: Path, text: str, mode: int = 0o644) -> None:
    """Writes atomically, since another process may be reading the file."""
    if path.exists() and path.read_text() == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text)
    draft.chmod(mode)
    draft.replace(path)


def write_entry_points() -> None:
    replace(HIPCC, (SCRIPTS / "hipcc-amd").read_text(), 0o755)
    for pattern in PROGRAMS:
        for program in CACHE.glob(pattern):
            link = HIPCC.with_name(program.name)
            if not link.is_symlink() and os.access(program, os.X_OK):
                link.symlink_to(".." / program.relative_to(CACHE))
    # With this the SDK is a whole ROCm tree, as hipRTC and hipcc look for.
    if SDK.is_dir() and not (SDK / "llvm").is_symlink():
        (SDK / "llvm").symlink_to("../llvm")
    # The layer's manifest names its library without a folder, and that folder is not on the search path.
    for manifest in VULKAN.glob("share/vulkan/explicit_layer.d/*validation.json"):
        text = manifest.read_text().replace('"libVkLayer', '"../lib/libVkLayer')
        replace(VULKAN / "layers" / manifest.name, text)
    lines = ["# Written by scripts/install. Source it."]
    lines += [f'export {name}={shlex.quote(str(path))}"${{{name}:+:${name}}}"' for name, path in SEARCH_PATHS.items()]
    lines += [f"export {name}={shlex.quote(value)}" for name, value in SETTINGS.items()]
    replace(CACHE / "env.sh", "\n".join(lines) + "\n")
