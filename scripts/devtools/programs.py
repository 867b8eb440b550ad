"""Builds HIP programs against AMD's headers and library, cached by content."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shlex
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import install
from .console import ToolError, run, say
from .packages import locked
from .paths import CACHE, CONFORMANCE, HIPCC, PACKED, PROGRAMS

CORES = len(os.sched_getaffinity(0))
LOCAL_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    """A further source file of a program, with flags that follow the program's."""

    source: Path
    flags: tuple[str, ...]

    def flags_after(self, flags: Sequence[str]) -> list[str]:
        """A target of its own replaces the program's."""
        retargeted = any(flag.startswith("--offload-arch=") for flag in self.flags)
        kept = [flag for flag in flags if not (retargeted and flag.startswith("--offload-arch="))]
        return [*kept, *self.flags, str(self.source.relative_to(CONFORMANCE))]


@dataclass(frozen=True)
class Program:
    """One build of one source file."""

    name: str
    source: Path
    flags: tuple[str, ...] = ()
    module: Path | None = None
    components: tuple[str, ...] = ("sdk",)
    linked: Unit | None = None
    library: Unit | None = None

    @property
    def path(self) -> Path:
        return PROGRAMS / self.name / self.source.stem


def add_arch_option(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(arch=[])
    if not PACKED:
        parser.add_argument("--arch", action="append", help="build for this target; repeatable (default: gfx1030)")


def directive(source: Path, name: str) -> str | None:
    found = re.search(rf"^// {name}:(.*)$", source.read_text(), re.MULTILINE)
    return found[1].strip() if found else None


def unit(source: Path, name: str) -> Unit | None:
    words = shlex.split(directive(source, name) or "")
    return Unit(source.parent / words[0], tuple(words[1:])) if words else None


def variants(source: Path, archs: Sequence[str] = ()) -> list[Program]:
    """The builds that a file's `// variants:` line asks for, with what its other such lines add."""
    base = source.relative_to(CONFORMANCE).with_suffix("").as_posix().removeprefix("cases/")
    module = directive(source, "module")
    needs = (directive(source, "needs") or "").split()
    programs = []
    for variant in (directive(source, "variants") or "").split("|"):
        flags = shlex.split(variant)
        label = ",".join(re.sub(r"[^\w=.+-]", "_", flag.lstrip("-")) for flag in flags)
        if not any(flag.startswith("--offload-arch=") for flag in flags):
            flags += [f"--offload-arch={arch}" for arch in archs]
        flags += [f"-I{CACHE / component / 'include'}" for component in needs]
        name = f"{base}@{label}" if label else base
        module_path = source.parent / module if module else None
        linked, library = unit(source, "linked"), unit(source, "library")
        programs.append(Program(name, source, tuple(flags), module_path, ("sdk", *needs), linked, library))
    return programs


def discover(folder: str, archs: Sequence[str] = ()) -> list[Program]:
    sources = sorted((CONFORMANCE / folder).rglob("*.hip"))
    return [each for path in sources if not path.name.endswith(".module.hip") for each in variants(path, archs)]


def inputs(program: Program) -> list[Path]:
    """The program's sources and every header of ours that they reach."""
    files = [program.source] + ([program.module] if program.module else [])
    files += [each.source for each in (program.linked, program.library) if each]
    if missing := [file for file in files if not file.is_file()]:
        raise ToolError(f"{program.source} names {missing[0]}, which does not exist")
    for file in files:
        for name in LOCAL_INCLUDE.findall(file.read_text()):
            candidates = [(folder / name).resolve() for folder in (file.parent, CONFORMANCE / "cases")]
            header = next((path for path in candidates if path.is_file()), None)
            if header and header not in files:
                files.append(header)
    return files


def cache_key(program: Program, flags: Sequence[str]) -> str:
    tools = [HIPCC, *(CACHE / name / ".installed" for name in ("llvm", "device-libs", *program.components))]
    contents = [file.read_bytes() for file in (*inputs(program), *tools)]
    return hashlib.sha256(repr((program.source.name, flags, contents)).encode()).hexdigest()[:24]


def compile_program(program: Program, flags: Sequence[str], output: Path) -> None:
    source = str(program.source.relative_to(CONFORMANCE))
    if program.linked:
        objects = [output.parent.parent / name for name in ("main.o", "linked.o")]
        for arguments, target in zip(([*flags, source], program.linked.flags_after(flags)), objects, strict=True):
            run([HIPCC, *arguments, "-c", "-o", target], cwd=CONFORMANCE)
        run([HIPCC, *flags, *(["--hip-link"] if "-fgpu-rdc" in flags else []), *objects, "-o", output], cwd=CONFORMANCE)
    else:
        run([HIPCC, *flags, source, "-o", output], cwd=CONFORMANCE)
    if program.library:
        run([HIPCC, *program.library.flags_after(flags), "-shared", "-fPIC", "-o", f"{output}.so"], cwd=CONFORMANCE)


def build(program: Program) -> None:
    """Makes `program.path` exist and be current."""
    if PACKED:
        if not program.path.exists():
            raise ToolError(f"{program.name} was not packed")
        return
    # Paths are relative, so that clones that share a cache share its entries.
    flags = ["-O3", "-std=c++17", "-iquote", "cases", *program.flags]
    key = cache_key(program, flags)
    entry = CACHE / "programs" / key
    with locked(f"program-{key}"):
        if not entry.exists():
            say(f"    compiling {program.name}")
            entry.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=entry.parent) as temporary:
                output = Path(temporary) / key / program.source.stem
                output.parent.mkdir()
                compile_program(program, flags, output)
                if program.module:
                    device_only = ["--offload-device-only", str(program.module.relative_to(CONFORMANCE))]
                    run([HIPCC, *flags, *device_only, "-o", f"{output}.co"], cwd=CONFORMANCE)
                output.parent.rename(entry)
        link = program.path.parent
        if link.resolve() != entry:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(entry)


def build_all(programs: Sequence[Program], jobs: int = CORES) -> dict[Program, str]:
    """Returns the error of each program that did not build."""
    if not PACKED:
        install.ensure(*sorted({name for program in programs for name in program.components}))

    def attempt(program: Program) -> str | None:
        try:
            build(program)
        except ToolError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(jobs) as pool:
        return {program: error for program, error in zip(programs, pool.map(attempt, programs), strict=True) if error}


def require(programs: Sequence[Program]) -> None:
    if errors := build_all(programs):
        raise ToolError("\n".join(errors.values()))
