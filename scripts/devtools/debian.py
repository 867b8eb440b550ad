"""Unpacks Debian packages into the cache. Uses a private apt state, so it needs no root and installs nothing."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .console import ToolError, run

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
NEEDS = "apt-get, dpkg-deb, debian-archive-keyring and a Debian archive (among apt's sources, or in DEBIAN_MIRROR)"


def archive() -> str | None:
    """The Debian archive to read, or None if this machine cannot fetch from one."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb") and KEYRING.exists()):
        return None
    if mirror := os.environ.get("DEBIAN_MIRROR"):
        return mirror
    sources = run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]).split()
    return next((uri for uri in sources if uri.rstrip("/").endswith(("/debian", "/debian.list"))), None)


def unpack(folder: Path, suite: str, packages: Sequence[str], only: Sequence[str] = ()) -> None:
    """`only` holds patterns for the files to keep, if not all are wanted."""
    uri = archive()
    if uri is None:
        raise ToolError(f"fetching {packages[0]} needs {NEEDS}")
    folder.mkdir()
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        state = Path(temporary)
        for name in ("lists/partial", "cache", "none"):
            (state / name).mkdir(parents=True)
        (state / "status").touch()
        (state / "sources.list").write_text(f"deb [arch=amd64 signed-by={KEYRING}] {uri} {suite} main\n")
        settings = {
            "Dir::Etc::sourcelist": state / "sources.list",
            "Dir::Etc::sourceparts": state / "none",
            "Dir::State::lists": state / "lists",
            "Dir::State::status": state / "status",
            "Dir::Cache": state / "cache",
            "Acquire::Languages": "none",
            "Acquire::IndexTargets::deb::DEP-11::DefaultEnabled": "false",
            "APT::Update::Error-Mode": "any",
        }
        apt = ["apt-get", *(f"-o{key}={value}" for key, value in settings.items())]
        run([*apt, "update"])
        run([*apt, "download", *packages], cwd=state)
        for package in sorted(state.glob("*.deb")):
            if only:
                extract = 'dpkg-deb --fsys-tarfile "$0" | tar --extract --wildcards "$@"'
                run(["bash", "-o", "pipefail", "-c", extract, package, *only], cwd=folder)
            else:
                run(["dpkg-deb", "--extract", package, folder])
