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
from dataclasses import dataclass, replace
from pathlib import Path

from . import install
from .console import ToolError, run, say
from .packages import locked
from .paths import CACHE, CONFORMANCE, HIPCC, PACKED, PROGRAMS

CORES = len(os.sched_getaffinity(0))
LOCAL_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
COMMON_FLAGS = ("-O3", "-std=c++17", "-iquote", "cases")
TARGET_FLAG = "--offload-arch="


@dataclass(frozen=True)
class Unit:
    """A further source file of a program, with flags that follow the program's."""

    source: Path
    flags: tuple[str, ...]

    def flags_after(self, flags: Sequence[str]) -> list[str]:
        """A target of its own replaces the program's."""
        retargeted = any(flag.startswith(TARGET_FLAG) for flag in self.flags)
        kept = [flag for flag in flags if not (retargeted and flag.startswith(TARGET_FLAG))]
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
    # Keeps a pack's builds for one target alone apart from its others.
    folder: str = ""

    @property
    def path(self) -> Path:
        return PROGRAMS / self.folder / self.name / self.source.stem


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
        if not any(flag.startswith(TARGET_FLAG) for flag in flags):
            flags += [TARGET_FLAG + arch for arch in archs]
        flags += [f"-I{CACHE / component / 'include'}" for component in needs]
        if links := (directive(source, "links") or "").split():
            flags += ["-Wl,--as-needed", *(f"-l{library}" for library in links)]
        name = f"{base}@{label}" if label else base
        module_path = source.parent / module if module else None
        linked, library = unit(source, "linked"), unit(source, "library")
        programs.append(Program(name, source, tuple(flags), module_path, ("sdk", *needs), linked, library))
    return programs


def discover(folder: str, archs: Sequence[str] = ()) -> list[Program]:
    sources = sorted(path for path in (CONFORMANCE / folder).rglob("*") if path.suffix in (".hip", ".c", ".cpp"))
    return [each for path in sources if not path.stem.endswith(".module") for each in variants(path, archs)]


def alone(folder: str, arch: str) -> list[Program]:
    """The programs that can be built for this target and no other."""

    def processors(program: Program) -> list[str]:
        return [flag.removeprefix(TARGET_FLAG).split(":")[0] for flag in program.flags if flag.startswith(TARGET_FLAG)]

    chosen = [each for each in discover(folder, [arch]) if processors(each) == [arch.split(":")[0]]]
    return [replace(each, folder=f"alone/{arch}") for each in chosen]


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


def digest(name: str, flags: Sequence[str], files: Sequence[Path], components: Sequence[str]) -> str:
    tools = [HIPCC, *(CACHE / each / ".installed" for each in ("llvm", "device-libs", *components))]
    contents = [file.read_bytes() for file in (*files, *tools)]
    return hashlib.sha256(repr((name, flags, contents)).encode()).hexdigest()[:24]


def cache_key(program: Program, flags: Sequence[str]) -> str:
    return digest(program.source.name, flags, inputs(program), program.components)


def precompiled_headers(program: Program) -> list[str]:
    """The flags that spare a plain case the parsing of AMD's headers, which is most of a small one's build."""
    targets = [flag for flag in program.flags if flag != "-O3"]
    is_plain = len(targets) <= 1 and all(flag.startswith(TARGET_FLAG) for flag in targets)
    configures_headers = re.search(r"^#(define|undef)", program.source.read_text().split("#include")[0], re.MULTILINE)
    is_case = program.source.is_relative_to(CONFORMANCE / "cases") and program.source.suffix == ".hip"
    if not is_plain or configures_headers or not is_case:
        return []
    flags = [*COMMON_FLAGS, *targets, "-pthread", "-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp"]
    folder = CACHE / "programs" / digest(str(CACHE), flags, [], ["sdk"])
    source = folder / "headers.hip"
    arguments = []
    with locked(f"program-{folder.name}"):
        folder.mkdir(exist_ok=True)
        for side in ("host", "device"):
            if not (output := folder / f"{side}.pch").exists():
                source.write_text("#include <hip/hip_runtime.h>\n")
                run([HIPCC, *flags, f"--offload-{side}-only", source, "-o", output], cwd=CONFORMANCE)
            arguments += [f"-Xarch_{side}", f"-Wp,-include-pch,{output}"]
    return arguments


def compile_program(program: Program, flags: Sequence[str], output: Path) -> None:
    source = str(program.source.relative_to(CONFORMANCE))
    if program.linked:
        objects = [output.parent.parent / name for name in ("main.o", "linked.o")]
        for arguments, target in zip(([*flags, source], program.linked.flags_after(flags)), objects, strict=True):
            run([HIPCC, *arguments, "-c", "-o", target], cwd=CONFORMANCE)
        run([HIPCC, *flags, *(["--hip-link"] if "-fgpu-rdc" in flags else []), *objects, "-o", output], cwd=CONFORMANCE)
    else:
        run([HIPCC, *flags, *precompiled_headers(program), source, "-o", output], cwd=CONFORMANCE)
    if program.library:
        run([HIPCC, *program.library.flags_after(flags), "-shared", "-fPIC", "-o", f"{output}.so"], cwd=CONFORMANCE)


def compile_module(module: Path, flags: Sequence[str], output: str) -> None:
    """OpenCL C, which has images and samplers as arguments, is always built for gfx1030."""
    source = module.relative_to(CONFORMANCE)
    if module.suffix == ".cl":
        target = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", f"--rocm-path={CACHE / 'sdk'}"]
        language = ["-O3", "-cl-std=CL2.0", "-Wl,-z,undefs"]
        run([CACHE / "llvm" / "bin" / "clang", *target, *language, source, "-o", output], cwd=CONFORMANCE)
    else:
        run([HIPCC, *flags, "--offload-device-only", source, "-o", output], cwd=CONFORMANCE)


def build(program: Program) -> None:
    """Makes `program.path` exist and be current."""
    if PACKED:
        if not program.path.exists():
            raise ToolError(f"{program.name} was not packed")
        return
    # Paths are relative, so that clones that share a cache share its entries.
    flags = [*COMMON_FLAGS, *program.flags]
    if program.source.suffix == ".c":
        flags = ["-xc", *(flag.replace("-std=c++17", "-std=gnu11") for flag in flags)]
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
                    compile_module(program.module, flags, f"{output}.co")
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
