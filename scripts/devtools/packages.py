"""Fetches packages from conda-forge and PyPI into the cache, without root."""

from __future__ import annotations

import fcntl
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .console import run, say
from .paths import CACHE

RATTLER = "py-rattler==0.30.0"


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Excludes other processes that share the cache."""
    folder = CACHE / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / name).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"    waiting for another process that is working on {name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def pip(*arguments: str | Path) -> None:
    run([sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir", *arguments])


def wheel(pin: str, python: str) -> Path:
    """Downloads one wheel and keeps it, since Triton's serve two components each."""
    folder = CACHE / "wheels" / f"{pin.replace('==', '-')}-{python}"
    with locked(folder.name):
        if not folder.exists():
            platforms = [f"--platform=manylinux{version}_x86_64" for version in ("_2_28", "2014")]
            draft = folder.with_name(f"{folder.name}.new")
            only = ["--no-deps", "--only-binary=:all:", f"--python-version={python}", *platforms]
            pip("download", *only, "--dest", draft, pin)
            draft.rename(folder)
    return next(folder.glob("*.whl"))


def conda(prefix: Path, specs: Sequence[str], dependencies: bool = True) -> None:
    """Creates `prefix` with micromamba if there is one, else with py-rattler."""
    downloads = CACHE / "conda"
    flags = [] if dependencies else ["--no-deps"]
    with locked("conda"):
        if micromamba := shutil.which("micromamba"):
            channel = ["--override-channels", "--channel", "conda-forge"]
            create = [micromamba, "create", "--yes", "--root-prefix", str(downloads), "--prefix", str(prefix)]
            run([*create, *channel, *flags, *specs])
            return
        site = CACHE / RATTLER.replace("==", "-") / sys.implementation.cache_tag
        if not (site / "rattler").is_dir():
            pip("install", "--target", site, RATTLER)
        script = Path(__file__).with_name("rattler_create.py")
        command = [sys.executable, str(script), str(prefix), str(downloads / "rattler"), *flags, *specs]
        run(command, env={**os.environ, "PYTHONPATH": str(site)})
