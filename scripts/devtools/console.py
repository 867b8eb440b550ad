"""Progress lines, child processes and the one error type that the commands report."""

from __future__ import annotations

import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

Command = Sequence[str | Path]
HEARTBEAT_SECONDS = 10


class ToolError(Exception):
    """A failure that its message explains, so no traceback is shown."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def step(title: str) -> Iterator[None]:
    say(f"==> {title}")
    start = time.monotonic()
    yield
    say(f"    done in {time.monotonic() - start:.1f} s")


def run(command: Command, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> str:
    """Returns the command's output, which is shown only if the command fails."""
    words = [str(word) for word in command]
    try:
        child = subprocess.Popen(
            words,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise ToolError(f"cannot run {words[0]}: {error.strerror}") from error
    start = time.monotonic()
    while True:
        try:
            output, _ = child.communicate(timeout=HEARTBEAT_SECONDS)
            break
        except subprocess.TimeoutExpired:
            say(f"    {Path(words[0]).name} is still working ({time.monotonic() - start:.0f} s)")
    if child.returncode != 0:
        raise ToolError(f"{shlex.join(words)} exited with {child.returncode}:\n{output.rstrip()}")
    return output


def main(body: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(body())
    except ToolError as error:
        say(f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
