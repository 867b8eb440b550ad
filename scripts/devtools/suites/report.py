"""Counts a suite's results. A case counts only if it fails on the idle runtime."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .catalog import Outcome
from .execute import Result

LINE_WIDTH = 300


@dataclass(frozen=True)
class Trial:
    title: str
    result: Result
    fails_when_idle: bool

    @property
    def failed(self) -> bool:
        return self.result.outcome is Outcome.FAILED

    @property
    def cause(self) -> str:
        """What hipvk said, if anything, or else how the case ended."""
        said = (line[line.index("hipvk: ") :] for line in self.result.output if "hipvk: " in line)
        return next(said, self.result.reason)[:LINE_WIDTH]


def show(trial: Trial) -> None:
    print(f"{trial.result.outcome.name} {trial.title} ({trial.result.seconds:.1f} s) {trial.result.reason}", flush=True)
    if trial.failed:
        print("".join(f"    {line[:LINE_WIDTH]}\n" for line in trial.result.output), end="", flush=True)


def summarise(name: str, trials: Sequence[Trial], listed: int, chosen: int) -> str:
    causes = defaultdict(list)
    for trial in trials:
        if trial.failed:
            causes[trial.cause].append(trial.title + ("" if trial.fails_when_idle else " (not counted)"))
    lines = []
    for cause, titles in sorted(causes.items(), key=lambda item: -len(item[1])):
        lines += [f"{len(titles)} failed: {cause}", *(f"    {title}" for title in sorted(titles))]
    counted = Counter(trial.result.outcome for trial in trials if trial.fails_when_idle)
    apart = Counter(trial.result.outcome for trial in trials if not trial.fails_when_idle)
    passed, total = counted[Outcome.PASSED], counted.total()
    share = f" ({passed / total:.1%})" if total else ""
    lines += [
        f"{name}: {passed} of {total} counted cases passed{share}",
        f"    {listed} listed, {chosen} chosen, {chosen - len(trials)} cut off by the time budget",
        f"    not counted: {apart[Outcome.PASSED] + apart[Outcome.FAILED]} that the idle runtime passes or skips "
        f"(hipvk failed {apart[Outcome.FAILED]}), "
        + ", ".join(f"{apart[outcome]} {outcome.value}" for outcome in (Outcome.SKIPPED, Outcome.BLAS)),
    ]
    return "\n".join(lines)
