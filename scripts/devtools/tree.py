"""The installed tree: what target/dist holds, with the files that build systems look for, laid out as ROCm is."""

from __future__ import annotations

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .console import ToolError, run
from .paths import ROOT, SCRIPTS

TEMPLATES = SCRIPTS / "packaging"
DOCUMENTS = Path("share/doc/hipvk")
# In sha256sum's format. A later install may replace the files that still match it.
MANIFEST = Path("share/hipvk/files.sha256")
ROCM_MARKS = ("lib*/libamdhip64.so*", "lib/*/libamdhip64.so*", "lib*/libhsa-runtime64.so*", ".info/version")


def version() -> str:
    return str(re.findall(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[0])


def files(tree: Path) -> list[Path]:
    """Relative to the tree. A link counts as a file."""
    return sorted(path.relative_to(tree) for path in tree.rglob("*") if path.is_symlink() or path.is_file())


def is_elf(file: Path) -> bool:
    if file.is_symlink():
        return False
    with file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"


def digest(file: Path) -> str:
    return hashlib.sha256(bytes(file.readlink()) if file.is_symlink() else file.read_bytes()).hexdigest()


@contextmanager
def staged(dist: Path, portable: bool = False) -> Iterator[Path]:
    """A portable tree has no link to the rest of this machine."""
    for needed in ("lib/libhipvk.so", "bin/hipvk", "include/hip/hip_version.h"):
        if not (dist / needed).exists():
            raise ToolError(f"{dist} has no {needed}; --library takes the lib folder that scripts/build wrote")
    numbers = re.findall(r"HIP_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", (dist / "include/hip/hip_version.h").read_text())
    with tempfile.TemporaryDirectory(prefix="hipvk-tree-") as temporary:
        tree = Path(temporary) / "tree"
        shutil.copytree(dist, tree, symlinks=True, ignore=shutil.ignore_patterns(".*"))
        for name in files(TEMPLATES):
            text = (TEMPLATES / name).read_text().replace("@HIP_VERSION@", ".".join(numbers))
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / name).write_text(text.replace("@VERSION@", version()))
        shutil.copytree(ROOT / "docs", tree / DOCUMENTS / "docs", dirs_exist_ok=True)
        for document in ("README.md", "LICENSE"):
            shutil.copy(ROOT / document, tree / DOCUMENTS)
        for file in (tree / name for name in files(tree)):
            if not file.is_symlink():
                if is_elf(file):
                    run(["strip", "--strip-debug", file])
                file.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)
            elif portable and file.readlink().is_absolute():
                file.unlink()
        lines = [f"{digest(tree / name)}  {name}\n" for name in files(tree) if name != MANIFEST]
        (tree / MANIFEST).parent.mkdir(parents=True, exist_ok=True)
        (tree / MANIFEST).write_text("".join(lines))
        yield tree


def own_files(prefix: Path) -> set[Path]:
    """What an earlier install left in the prefix, and nobody has changed."""
    if not (prefix / MANIFEST).is_file():
        return set()
    rows = (line.partition("  ") for line in (prefix / MANIFEST).read_text(errors="replace").splitlines())
    listed = {Path(name): wanted for wanted, _, name in rows}
    inside = (name for name in listed if not name.is_absolute() and ".." not in name.parts)
    present = (name for name in inside if (prefix / name).is_symlink() or (prefix / name).is_file())
    return {MANIFEST, *(name for name in present if digest(prefix / name) == listed[name])}


def refuse(prefix: Path, names: Iterable[Path], what: str) -> None:
    if foreign := sorted(set(names) - own_files(prefix)):
        more = f" and {len(foreign) - 1} more" if len(foreign) > 1 else ""
        raise ToolError(f"{prefix} holds {what}: {foreign[0]}{more}. Choose another prefix, or pass --force")


def refuse_rocm(prefix: Path) -> None:
    refuse(prefix, (path.relative_to(prefix) for mark in ROCM_MARKS for path in prefix.glob(mark)), "a ROCm")


def install(tree: Path, prefix: Path, force: bool) -> None:
    names = files(tree)
    try:
        if not force:
            present = (name for name in names if (prefix / name).is_symlink() or (prefix / name).exists())
            refuse(prefix, present, "files that are not hipvk's")
        stale = own_files(prefix) - set(names)
        for name in names:
            (prefix / name).parent.mkdir(parents=True, exist_ok=True)
            # Renaming replaces a link and not what it points to, and leaves a running program its old file.
            draft = (prefix / name).with_name(f".{name.name}.new")
            draft.unlink(missing_ok=True)
            shutil.copy(tree / name, draft, follow_symlinks=False)
            draft.replace(prefix / name)
        for name in stale:
            (prefix / name).unlink()
    except OSError as error:
        raise ToolError(f"cannot install in {prefix}: {error}") from error
