"""Runs a program's cases in one process, for drivers that take long to open a device."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from .cases import LOCK_ORDER_NOTICE, SKIP_STATUS, Case, Result, Runner, Verdict

# check.h prints it before the name of each case that has passed.
PASSED = "passed in turn: "
# HSA's harness takes one case at a time.
USAGE_STATUS = 2
OUT_OF_ORDER = "locks were taken out of order in its process"


def groups(cases: Sequence[Case]) -> list[list[Case]]:
    """Cases that differ only in their name."""
    found: dict[Case, list[Case]] = {}
    for case in cases:
        found.setdefault(replace(case, name=""), []).append(case)
    return list(found.values())


def attempt(runner: Runner, cases: Sequence[Case]) -> tuple[list[Result], int | None, str]:
    """The first cases, as far as they ran to their end, the exit status and the output."""
    with tempfile.TemporaryDirectory(prefix="hipvk-case-") as temporary:
        scratch, start = Path(temporary), time.monotonic()
        command = [*runner.launcher, cases[0].program.path, *(case.name for case in cases)]
        status, output = runner.execute(command, runner.environment(cases[0], scratch), scratch)
    lines = output.splitlines()
    count = next((at for at, case in enumerate(cases) if PASSED + case.name not in lines), len(cases))
    seconds = (time.monotonic() - start) / max(count, 1)
    results = [Result(case.title, Verdict.PASSED, seconds=seconds) for case in cases[:count]]
    if results and LOCK_ORDER_NOTICE in output:
        results[-1] = replace(results[-1], verdict=Verdict.FAILED, reason=OUT_OF_ORDER, output=output)
    return results, status, output


def with_first_try(alone: Result, was_first: bool, ending: str, output: str) -> Result:
    """For a case that failed and then passed alone. One that had no case before it has no excuse."""
    if was_first:
        return replace(alone, verdict=Verdict.FAILED, reason=f"{ending}, but passed when repeated", output=output)
    return replace(alone, reason=f"alone; together, {ending}", output=output)


def run(runner: Runner, cases: Sequence[Case]) -> Iterator[Result]:
    """A case that ends the process is judged alone, and the rest go on in a new one."""
    while len(cases) > 1:
        ended, status, output = attempt(runner, cases)
        if len(ended) == len(cases) and status != 0 or status == USAGE_STATUS:
            # A bad end may be any case's doing.
            break
        yield from ended
        if cases := cases[len(ended) :]:
            alone = runner.run(cases[0])
            if alone.verdict is Verdict.PASSED and status not in (0, SKIP_STATUS):
                alone = with_first_try(alone, not ended, runner.describe(status), output)
            yield alone
            cases = cases[1:]
    yield from map(runner.run, cases)
