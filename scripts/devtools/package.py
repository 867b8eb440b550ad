"""Builds hipvk and writes a tarball, which works wherever it is unpacked, and a .deb, which installs in /opt/hipvk."""

from __future__ import annotations

import argparse
import gzip
import io
import os
import re
import tarfile
import time
from pathlib import Path

from . import runtime, tree
from .console import ToolError, run, step
from .paths import TARGET

# Apart from both ROCm's packages and Debian's, so that no file of theirs is replaced or shadowed.
DEB_PREFIX = "opt/hipvk"
CONTROL = """\
Package: hipvk
Version: {version}
Architecture: amd64
Maintainer: The hipvk authors
Installed-Size: {kibibytes}
Depends: libc6 (>= {glibc}), libgcc-s1, libvulkan1
Recommends: mesa-vulkan-drivers | vulkan-icd
Section: devel
Priority: optional
Description: HIP runtime on Vulkan compute
 Runs unmodified, compiled HIP programs on any GPU with a Vulkan 1.2 driver,
 or on the CPU. Start one with `hipvk run PROGRAM`.
"""


def archive(stamp: int, *parts: tuple[Path, str]) -> bytes:
    """A .tar.gz of each path under its new name. All is root's and has one date."""

    def plain(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "root", "root", stamp
        member.mode = 0o755 if member.mode & 0o100 else 0o644
        return member

    contents = io.BytesIO()
    with tarfile.open(fileobj=contents, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for path, name in parts:
            tar.add(path, name, filter=plain)
    return gzip.compress(contents.getvalue(), compresslevel=6, mtime=stamp)


def newest_glibc(files: list[Path]) -> str:
    versions = re.findall(r"Name: GLIBC_([\d.]+)", run(["readelf", "--version-info", *filter(tree.is_elf, files)]))
    return str(max(versions, key=lambda text: [int(part) for part in text.split(".")]))


def deb(staged: Path, stamp: int) -> bytes:
    """Moves the tree into the package's root."""
    files = [staged / name for name in tree.files(staged)]
    kibibytes = sum(file.lstat().st_size // 1024 + 1 for file in files)
    control, root = staged.with_name("control"), staged.with_name("root")
    control.write_text(CONTROL.format(version=tree.version(), kibibytes=kibibytes, glibc=newest_glibc(files)))
    for folder in ("opt", "usr/bin", "usr/share/doc/hipvk"):
        (root / folder).mkdir(parents=True)
    (root / "usr/share/doc/hipvk/copyright").write_text((staged / tree.DOCUMENTS / "LICENSE").read_text())
    (root / "usr/bin/hipvk").symlink_to(f"../../{DEB_PREFIX}/bin/hipvk")
    staged.rename(root / DEB_PREFIX)
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": archive(stamp, (control, "./control")),
        "data.tar.gz": archive(stamp, (root, ".")),
    }
    contents = b"!<arch>\n"
    for name, data in members.items():
        contents += f"{name:16}{stamp:<12}{0:<6}{0:<6}{100644:<8}{len(data):<10}`\n".encode()
        contents += data + b"\n" * (len(data) % 2)
    return contents


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=TARGET / "package", help="default: target/package")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    stamp = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    name = f"hipvk-{tree.version()}"
    with tree.staged(runtime.library(options).parent, portable=True) as staged, step("Packaging"):
        packages = {
            options.folder / f"{name}-linux-x86_64.tar.gz": archive(stamp, (staged, name)),
            options.folder / f"hipvk_{tree.version()}_amd64.deb": deb(staged, stamp),
        }
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        for file, contents in packages.items():
            file.write_bytes(contents)
            print(file)
    except OSError as error:
        raise ToolError(f"cannot write the packages: {error}") from error
    return 0
