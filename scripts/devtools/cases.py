"""Runs one case in its own process and judges it."""

from __future__ import annotations

import contextlib
import enum
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from . import abilities, runtime
from .console import Command
from .environment import caches_in
from .programs import Program, directive

SKIP_STATUS = 77
SPIRV_VAL = ("spirv-val", "--target-env", "vulkan1.2")
# Only a debug build of hipvk checks this.
LOCK_ORDER_NOTICE = "hipvk: lock order broken"


class Verdict(enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    EXPECTED = "failed as expected"


@dataclass(frozen=True)
class Case:
    program: Program
    name: str
    preload: bool = False
    disable: str = ""
    skipped_passes: str = ""

    @property
    def title(self) -> str:
        hidden = "..." if self.disable == abilities.ALL else self.disable
        mode = " [LD_PRELOAD]" if self.preload else f" [HIPVK_DISABLE={hidden}]" if self.disable else ""
        mode += f" [HIPVK_SKIP_PASSES={self.skipped_passes}]" if self.skipped_passes else ""
        target = f" [{Path(self.program.folder).name}]" if self.program.folder else ""
        return f"{self.program.name}:{self.name}{mode}{target}"


@dataclass(frozen=True)
class Result:
    title: str
    verdict: Verdict
    reason: str = ""
    output: str = ""
    seconds: float = 0.0
    modules: int = 0


@dataclass(frozen=True)
class Runner:
    env: dict[str, str]
    library: Path
    timeout: float
    validate: bool
    # The words before each case's program, such as those of `hipvk run`.
    launcher: Sequence[str | Path] = ()
    running: set[int] = field(default_factory=set)

    def stop(self) -> None:
        """Each case has a process group of its own, which Ctrl-C does not reach."""
        for group in list(self.running):
            kill_group(group)

    def execute(
        self, command: Command, env: dict[str, str], folder: Path, stdout: IO[str] | None = None
    ) -> tuple[int | None, str]:
        """Returns the exit status, None on a time-out, and the output that did not go to `stdout`."""
        # A file, since a pipe would be held open by a child that the case left behind.
        with tempfile.TemporaryFile() as log:
            child = subprocess.Popen(
                command,
                env=env,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout or log,
                stderr=log,
                start_new_session=True,
            )
            self.running.add(child.pid)
            try:
                status: int | None = child.wait(self.timeout)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                kill_group(child.pid)
                child.wait()
                self.running.discard(child.pid)
            log.seek(0)
            return status, log.read().decode(errors="replace")

    def describe(self, status: int | None) -> str:
        if status is None:
            return f"timed out after {self.timeout:g} s"
        return f"killed by signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exit status {status}"

    def list_cases(self, program: Program) -> list[str] | Result:
        env = runtime.on_path(self.env, self.library)
        with tempfile.TemporaryFile("w+") as listing:
            status, output = self.execute([program.path, "--list"], env, program.path.parent, listing)
            listing.seek(0)
            names = listing.read().splitlines()
        if status != 0:
            return Result(f"{program.name} --list", Verdict.FAILED, self.describe(status), output)
        if not names or len(set(names)) != len(names):
            return Result(f"{program.name} --list", Verdict.FAILED, "no cases, or one name twice", output)
        return names

    def run(self, case: Case) -> Result:
        with tempfile.TemporaryDirectory(prefix="hipvk-case-") as temporary:
            scratch = Path(temporary)
            layer_log = scratch / "validation.log"
            dumps = scratch / "dump"
            if kept := self.env.get("HIPVK_DUMP"):
                dumps = Path(kept).resolve() / re.sub(r"[^\w@=.-]+", "_", case.title)
            env = self.environment(case, scratch)
            if self.validate or kept:
                dumps.mkdir(parents=True, exist_ok=True)
                for stale in dumps.rglob("*.spv"):
                    stale.unlink()
                env["HIPVK_DUMP"] = str(dumps)
            layer = self.validate and case.name not in (directive(case.program.source, "no-layer") or "").split()
            if layer:
                env["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
                env["VK_KHRONOS_VALIDATION_DEBUG_ACTION"] = "VK_DBG_LAYER_ACTION_LOG_MSG"
                env["VK_KHRONOS_VALIDATION_REPORT_FLAGS"] = "error,warn"
                env["VK_KHRONOS_VALIDATION_LOG_FILENAME"] = str(layer_log)

            start = time.monotonic()
            status, output = self.execute([*self.launcher, case.program.path, case.name], env, scratch)
            seconds = time.monotonic() - start

            modules = sorted(dumps.rglob("*.spv")) if self.validate else []
            if status == 1 and abilities.is_refusal(case.disable, output):
                status = SKIP_STATUS
            problems = [] if status in (0, SKIP_STATUS) else [(self.describe(status), "")]
            problems += [("locks were taken out of order", "")] if LOCK_ORDER_NOTICE in output else []
            problems += self.validation_problems(modules, layer_log if layer else None)
        if problems:
            reason = "; ".join(dict.fromkeys(summary for summary, _ in problems))
            output += "".join(detail for _, detail in problems)
            return Result(case.title, Verdict.FAILED, reason, output, seconds, len(modules))
        verdict = Verdict.SKIPPED if status == SKIP_STATUS else Verdict.PASSED
        return Result(case.title, verdict, "", output, seconds, len(modules))

    def environment(self, case: Case, scratch: Path) -> dict[str, str]:
        # An empty cache folder keeps cases independent of each other and out of the user's home.
        env = {**self.env, **caches_in(scratch)}
        if devices := directive(case.program.source, "devices"):
            env["HIPVK_LOGICAL_DEVICES"] = devices
        if case.disable:
            env["HIPVK_DISABLE"] = ",".join(filter(None, [env.get("HIPVK_DISABLE"), case.disable]))
        if case.skipped_passes:
            env["HIPVK_SKIP_PASSES"] = case.skipped_passes
        if case.preload:
            links = (directive(case.program.source, "links") or "").split()
            return runtime.preloading(env, self.library, scratch, links)
        return runtime.on_path(env, self.library)

    def validation_problems(self, modules: Sequence[Path], layer_log: Path | None) -> list[tuple[str, str]]:
        problems = []
        for module in modules:
            status, output = self.execute([*SPIRV_VAL, module], self.env, module.parent)
            if status != 0:
                problems.append(("invalid SPIR-V", f"spirv-val {module.name}: {self.describe(status)}\n{output}"))
        if layer_log is None:
            return problems
        if layer_log.exists():
            if messages := layer_log.read_text(errors="replace").strip():
                problems.append(("the validation layer spoke", messages + "\n"))
        elif modules:
            # The layer creates its log when it starts, so silence without one proves nothing.
            problems.append(("the validation layer was not loaded", ""))
        return problems


def kill_group(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
