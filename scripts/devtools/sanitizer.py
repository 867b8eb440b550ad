"""Builds hipvk with AddressSanitizer, whose runtime is then the C compiler's, preloaded into programs that lack it."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from . import environment
from .console import ToolError, run, step
from .paths import ROOT, SCRIPTS, SDK, TARGET

FOLDER = TARGET / "sanitized"
# The driver's objects are left alone at exit, so leaks say nothing here; scripts/load measures them.
# Cases ask for more memory than there is, and reserve addresses wherever a driver has put a buffer.
# One case expects a child to die of SIGSEGV.
OPTIONS = "detect_leaks=0:allocator_may_return_null=1:protect_shadow_gap=0:verify_asan_link_order=0:handle_segv=0"


def library() -> Path:
    # The flags are unstable. In the usual folder, later tests would link with this library.
    env = {**os.environ, "RUSTC_BOOTSTRAP": "1", "CARGO_TARGET_DIR": str(FOLDER / "cargo"), "CARGO_INCREMENTAL": "0"}
    command = ["cargo", "rustc", "--lib", "--crate-type=cdylib", "--", "-Zsanitizer=address", "-Zexternal-clangrt"]
    with step("Building hipvk with AddressSanitizer"):
        if subprocess.call(command, env=env, cwd=ROOT, stdout=2) != 0:
            raise ToolError("cargo failed")
        run([SCRIPTS / "link-sonames", FOLDER / "cargo/debug/libhipvk.so", FOLDER / "lib"])
    # hipRTC looks here for its compiler.
    if not (FOLDER / "sdk").is_symlink():
        (FOLDER / "sdk").symlink_to(SDK)
    return FOLDER / "lib"


def preloading(env: dict[str, str]) -> dict[str, str]:
    runtime = Path(subprocess.check_output(["cc", "-print-file-name=libasan.so"], text=True).strip())
    if not runtime.is_file():
        raise ToolError("the C compiler has no libasan.so; install GCC's (libasan8 on Debian)")
    return {**environment.prepend(env, "LD_PRELOAD", runtime), "ASAN_OPTIONS": OPTIONS}
