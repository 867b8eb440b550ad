"""Runs a suite's cases, several to a process. After a crash or a hang the rest go on in a new one."""

from __future__ import annotations

import os
import pty
import re
import select
import signal
import subprocess
import time
import tty
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..cases import kill_group
from ..console import ToolError
from . import stand_ins
from .catalog import LIB, LOADER, Outcome, Suite

KEPT_LINES = 12
LISTING_SECONDS = 300
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
NOISE = re.compile(
    r"ggml_backend_load_best|load_backend|ggml_cuda_init|Testing \d|Backend \d|\s*Device |\[[-=]{10}\]|Note: Google"
    r"|Running main|hipvk: no usable GPU|\s*$"
)


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float
    reason: str = ""
    output: Sequence[str] = ()


class Child:
    """A process that writes to a terminal, so that each line arrives when it is printed."""

    def __init__(self, process: subprocess.Popen[bytes], terminal: int) -> None:
        self.process = process
        self.terminal = terminal
        self.lines: deque[bytes] = deque()
        self.partial = b""

    def read_line(self, deadline: float) -> str | None:
        """Gives None once the process has ended, and raises TimeoutError at the deadline."""
        while not self.lines:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self.terminal], [], [], left)[0]:
                raise TimeoutError
            try:
                data = os.read(self.terminal, 1 << 16)
            except OSError:
                data = b""
            if not data and not self.partial:
                return None
            *lines, self.partial = (self.partial + (data or b"\n")).split(b"\n")
            self.lines.extend(lines)
        return COLOUR.sub("", self.lines.popleft().decode(errors="replace")).rstrip()

    def ending(self) -> str:
        status = self.process.wait()
        return f"killed by {signal.Signals(-status).name}" if status < 0 else f"exit status {status} with no verdict"


@dataclass
class Launcher:
    """Starts one suite's programs on one HIP runtime."""

    suite: Suite
    tree: Path
    stand_ins: Path
    runtime: Path
    env: dict[str, str]
    timeout: float
    # No case runs past this time.
    end: float = float("inf")

    def __post_init__(self) -> None:
        self.running: set[int] = set()

    def stop(self) -> None:
        self.end = 0
        for group in list(self.running):
            kill_group(group)

    def command(self, program: Path, arguments: Sequence[str]) -> list[str | Path]:
        folders = [self.runtime, self.stand_ins / stand_ins.BLAS]
        folders += [self.tree / component / LIB for component in self.suite.components]
        path = os.pathsep.join(filter(None, [*map(str, folders), self.env.get("LD_LIBRARY_PATH")]))
        return [self.tree / LOADER, "--library-path", path, program, *arguments]

    def list_cases(self, program: Path) -> list[str]:
        arguments, variables = self.suite.listing()
        listing = subprocess.run(
            self.command(program, arguments),
            env={**self.env, **variables},
            cwd=self.tree / self.suite.workplace,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=LISTING_SECONDS,
        )
        names = self.suite.read_listing(listing.stdout)
        if not names and listing.returncode != 0:
            raise ToolError(f"{program} did not list its cases:\n{listing.stderr[-2000:]}")
        return names

    @contextmanager
    def start(self, program: Path, names: Sequence[str]) -> Iterator[Child]:
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        process = subprocess.Popen(
            self.command(program, self.suite.choose(list(dict.fromkeys(names)))),
            env=self.env,
            cwd=self.tree / self.suite.workplace,
            stdin=subprocess.DEVNULL,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)
        self.running.add(process.pid)
        try:
            yield Child(process, ours)
        finally:
            kill_group(process.pid)
            process.wait()
            self.running.discard(process.pid)
            os.close(ours)

    def follow(self, child: Child, name: str) -> tuple[Result, bool]:
        """Reads up to the case's verdict, and says whether the process can go on."""
        start = time.monotonic()
        output: deque[str] = deque(maxlen=KEPT_LINES)
        try:
            while (line := child.read_line(min(start + self.timeout, self.end))) is not None:
                if not NOISE.match(line):
                    output.append(line)
                if outcome := self.suite.read_line(line, name):
                    reason = "wrong result" if outcome is Outcome.FAILED else ""
                    return Result(outcome, time.monotonic() - start, reason, output), outcome is not Outcome.BLAS
            reason = child.ending()
        except TimeoutError:
            reason = f"timed out after {self.timeout:g} s"
        if reason == "killed by SIGTRAP":
            reason = "a check failed"
        return Result(Outcome.FAILED, time.monotonic() - start, reason, output), False

    def run(self, program: Path, names: Sequence[str], restart_on_failure: bool) -> dict[str, Result]:
        """`names` are in the program's order. Those that the time budget cuts off get no result."""
        results: dict[str, Result] = {}
        pending = deque(names)
        while pending and time.monotonic() < self.end:
            with self.start(program, pending) as child:
                while pending:
                    name = pending.popleft()
                    result, alive = self.follow(child, name)
                    if time.monotonic() >= self.end:
                        return results
                    if name not in results or result.outcome is Outcome.FAILED:
                        results[name] = result
                    if not alive or (restart_on_failure and result.outcome is Outcome.FAILED):
                        break
            # A new process would run every case of a name again.
            pending = deque(name for name in pending if name not in results)
        return results
