"""Runs every check: linters, unit tests, conformance cases, libraries and packages. Installs what it lacks."""

from __future__ import annotations

import argparse
import subprocess
import sys
import time
from pathlib import Path

from . import clients, debian, environment, install, wine
from .console import Command, say
from .paths import CACHE, CONFORMANCE, DIST_LIB, ROOT, SCRIPTS

NEED_DEBIAN = ("rocrand", "translations", "suites")
# Lavapipe compiles wave64 and unoptimised kernels slowly.
RANDOM_SLICES = ("0-7 -O1 -O3 --wave=32 --validate", "0-1 -O2 --wave=64 --arch=gfx1030 --arch=gfx1100 --validate")
EACH_PASS_OFF = ("--skip-passes=each", "--together", "kernel/", "build/", "services/", "texture/")
RUNTIME_CASES = ("graph/", "reliability/", "runtime/")
BENCHMARKS = ("triad", "radix_sort", "launches")
# Cases that lavapipe finishes in a second or so. The other downloads are too large for CI.
SUITES = ("rocrand test_rocrand_kernel_philox --sample=8",)
LONG_SUITES = (
    "rocrand test_rocrand_kernel --sample=200",
    "rocprim test_warp test_block_reduce test_block_scan --sample=200",
    "ggml ROPE NORM SOFT_MAX CPY GET_ROWS SET_ROWS IM2COL --sample=200",
)


def scripts_for(interpreter: str) -> list[Path]:
    """Finds scripts by their first line, since commands have no suffix."""
    files = sorted(file for folder in (SCRIPTS, ROOT / ".ci") for file in folder.iterdir() if file.is_file())
    first_lines = {file: file.read_text().partition("\n")[0] for file in files}
    return [file for file, line in first_lines.items() if line.startswith("#!") and line.endswith(interpreter)]


def stages(long: bool) -> dict[str, list[Command]]:
    python = [*scripts_for("python3"), SCRIPTS / "devtools", SCRIPTS / "tests", CONFORMANCE / "clients"]
    library = ["--library", str(DIST_LIB)]
    slow = ["--slow", "--timeout=1200"] if long else []
    all_stages: dict[str, list[Command]] = {
        "fmt": [["cargo", "fmt", "--all", "--check"]],
        "clippy": [["cargo", "clippy", "--locked", "--all-targets", "--", "-D", "warnings"]],
        "shellcheck": [["shellcheck", *scripts_for("sh")]],
        "ruff": [["ruff", "check", "--no-cache", *python], ["ruff", "format", "--check", "--no-cache", *python]],
        "mypy": [
            [sys.executable, "-m", "mypy", "--strict", "--scripts-are-modules", "--cache-dir", CACHE / "mypy", *python]
        ],
        "scripts": [[sys.executable, "-m", "unittest", "discover", "-s", "scripts/tests", "-t", "scripts"]],
        "cargo-test": [["cargo", "test", "--locked", "--no-fail-fast", *(["--", "--include-ignored"] if long else [])]],
        "header": [
            ["cargo", "clippy", "--locked", "-p", "hipvk-header", "--all-targets", "--", "-D", "warnings"],
            ["cargo", "test", "--locked", "-p", "hipvk-header"],
        ],
        "build": [[SCRIPTS / "build"]],
        "conformance": [[SCRIPTS / "conformance", "--coverage", *slow, *library]],
        "random": [[SCRIPTS / "random", *choice.split(), *library] for choice in ([""] if long else RANDOM_SLICES)],
        "rocrand": [[SCRIPTS / "rocrand", *library]],
        "translations": [[SCRIPTS / "translations", *([] if long else ["rocrand", "--sample=20"]), *library]],
        "suites": [[SCRIPTS / "suites", *choice.split(), *library] for choice in (LONG_SUITES if long else SUITES)],
        "clients": [[SCRIPTS / "clients", *(["--long"] if long else []), *library]],
        "demo": [[SCRIPTS / "demo", *library]],
        "mpi": [[SCRIPTS / "mpi", *library]],
        "package": [[SCRIPTS / "test-package", *(["--long"] if long else []), *library]],
        "load": [[SCRIPTS / "load", *library]],
        "windows": [[SCRIPTS / "test-windows"]],
        "bench": [[SCRIPTS / "bench", "--small", *([] if long else BENCHMARKS), *library]],
    }
    if long:
        # Subgroups of 4 and 16, denormals in software, and the exact form with no pass that only makes it faster.
        widths = [f"LP_NATIVE_VECTOR_WIDTH={bits}" for bits in (128, 512)]
        for setting in (*widths, "HIPVK_DENORMALS=1", "HIPVK_SKIP_PASSES=all"):
            all_stages["conformance"].append(["env", setting, SCRIPTS / "conformance", "kernel/", *library])
        all_stages["conformance"].append([SCRIPTS / "conformance", *EACH_PASS_OFF, "--timeout=1200", *library])
        for hidden in (["--without=all"], ["--without=each", "--quick"]):
            all_stages["conformance"].append([SCRIPTS / "conformance", *hidden, "--timeout=1200", *library])
        all_stages["conformance"].append([SCRIPTS / "conformance", "--check-memory", "--timeout=600", *library])
        all_stages["conformance"] += [
            [SCRIPTS / "conformance", "--synchronization", "--timeout=600", *RUNTIME_CASES, *library],
            [SCRIPTS / "conformance", "--sanitize", "--quick", "--timeout=600", *RUNTIME_CASES],
            [
                "env",
                "CHECK_SEEDS=0-1999",
                SCRIPTS / "conformance",
                "--quick",
                "--timeout=1200",
                ":random_programs",
                *library,
            ],
        ]
    return all_stages


def passes(commands: list[Command], env: dict[str, str]) -> bool:
    try:
        statuses = [subprocess.call(command, env=env, cwd=ROOT) for command in commands]
    except OSError as error:
        say(f"cannot run {error.filename}: {error.strerror}")
        return False
    return not any(statuses)


def main() -> int:
    names = list(stages(long=False))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=f"run only these of: {', '.join(names)}")
    parser.add_argument("--long", action="store_true", help="add the long suites, which CI leaves out")
    parser.add_argument("--no-skip", action="store_true", help="fail if this machine cannot run a stage")
    options = parser.parse_args()
    for name in options.stages:
        if name not in names:
            parser.error(f"no stage is named {name}; choose from {', '.join(names)}")
    needs_library = {"conformance", "random", *NEED_DEBIAN, "clients", "demo", "mpi", "package", "bench", "load"}
    wanted = set(options.stages or (name for name in names if options.long or name not in ("load", "windows")))
    if wanted & needs_library:
        wanted.add("build")

    # The optimised build is slow, and the stages before it leave a core idle. Its own stage reports any failure.
    if not options.stages:
        subprocess.Popen(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, stderr=subprocess.DEVNULL)
    has_debian = debian.archive() is not None
    install.ensure("linters", *install.DEFAULT, *(["rocrand"] if has_debian else []))
    if "cargo-test" in wanted:
        install.ensure("hip7", *(["rocminfo"] if has_debian else []))
    if options.long and "cargo-test" in wanted:
        install.ensure("sid", "rocsparse", "sid-sparse", "ggml")
    env = environment.prepend(environment.with_tools(), "PYTHONPATH", CACHE / "linters" / "python")
    summary = []
    failed = set()
    for name, commands in stages(options.long).items():
        if name not in wanted:
            continue
        start = time.monotonic()
        if name in needs_library and "build" in failed:
            outcome = "not run: the build failed"
        elif name in NEED_DEBIAN and not has_debian and not options.no_skip:
            outcome = f"SKIPPED: it needs {debian.NEEDS}"
        elif name == "clients" and not clients.CAN_RUN and not options.no_skip:
            outcome = f"SKIPPED: it needs {clients.NEEDS}"
        elif name == "windows" and not wine.CAN_RUN and not options.no_skip:
            outcome = f"SKIPPED: it needs {wine.NEEDS}"
        else:
            say(f"==> {name}")
            if not passes(commands, env):
                failed.add(name)
            outcome = "FAILED" if name in failed else "ok"
        summary.append(f"{name:12} {time.monotonic() - start:5.0f} s  {outcome}")
    print("\n" + "\n".join(summary))
    return 1 if failed else 0
