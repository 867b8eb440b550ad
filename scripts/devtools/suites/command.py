"""Runs the tests of rocRAND, rocPRIM and ggml, as Debian sid built them, on hipvk."""

from __future__ import annotations

import argparse
import dataclasses
import hashlib
import resource
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .. import install, programs, runtime
from ..arguments import add_gpu, add_jobs, positive
from ..console import ToolError, say, step
from ..environment import caches_in
from ..paths import CACHE, PACKED
from . import report, stand_ins, travel
from .catalog import SUITES, Outcome, Suite
from .execute import Launcher
from .report import Trial

Batch = tuple[Path, list[str]]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("suite", choices=list(SUITES))
    add("filters", nargs="*", metavar="FILTER", help="only cases whose name holds one of these")
    add("--sample", type=positive, metavar="N", help="only N cases (default: all)")
    add("--seed", type=int, default=0, help="chooses the sample and the order (default: 0)")
    add("--arch", default="gfx1030", help="the target whose code runs (default: gfx1030)")
    add_jobs(parser)
    add("--timeout", type=positive, default=300, metavar="SECONDS", help="for each case (default: 300)")
    add("--budget", type=positive, metavar="SECONDS", help="stop after this long, and count what has finished")
    add_gpu(parser)
    add("--list", action="store_true", help="print the cases and run none")
    add("-v", "--verbose", action="store_true", help="print passing cases too")
    add("--pack", type=Path, metavar="DIR", help="pack the suite for a machine that has only Python, and run nothing")
    runtime.add_library_options(parser)
    return parser.parse_intermixed_args()


def plan(suite: Suite, cases: Mapping[Path, Sequence[str]], options: argparse.Namespace) -> list[Batch]:
    """Neighbours share a batch, as they share kernels. The batches are shuffled, so a run cut short is a sample too."""

    def lot(title: str) -> bytes:
        return hashlib.sha256(f"{options.seed} {title}".encode()).digest()

    titles = {suite.title(program, name) for program, names in cases.items() for name in names}
    matching = (title for title in titles if any(part in title for part in options.filters or [""]))
    chosen = set(sorted(matching, key=lot)[: options.sample])
    batches = []
    for program, names in cases.items():
        ours = [name for name in names if suite.title(program, name) in chosen]
        distinct = list(dict.fromkeys(ours))
        for start in range(0, len(distinct), suite.batch):
            members = set(distinct[start : start + suite.batch])
            batches.append((program, [name for name in ours if name in members]))
    return sorted(batches, key=lambda batch: lot(f"batch {suite.title(batch[0], batch[1][0])}"))


def try_batch(batch: Batch, tested: Launcher, idle: Launcher) -> list[Trial]:
    program, names = batch
    # The baseline goes first, so that no result on hipvk is lost for want of one when the budget ends.
    baseline = idle.run(program, names, restart_on_failure=False)
    # A failure can leave a sticky error behind, which would fail the next case too.
    results = tested.run(program, [name for name in names if name in baseline], restart_on_failure=True)
    trials = []
    for name, result in results.items():
        judged = result.outcome in (Outcome.PASSED, Outcome.FAILED)
        counts = judged and baseline[name].outcome in (Outcome.FAILED, Outcome.BLAS)
        trials.append(Trial(tested.suite.title(program, name), result, counts))
    return trials


def run_batches(batches: Sequence[Batch], tested: Launcher, idle: Launcher, options: argparse.Namespace) -> list[Trial]:
    trials = []
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            for finished in as_completed([pool.submit(try_batch, batch, tested, idle) for batch in batches]):
                for trial in finished.result():
                    trials.append(trial)
                    if trial.failed or options.verbose:
                        report.show(trial)
        finally:
            tested.stop()
            idle.stop()
    return trials


def run_suite(suite: Suite, scratch: Path, options: argparse.Namespace) -> int:
    library = None if options.list else runtime.library(options)
    end = time.monotonic() + (options.budget or float("inf"))
    tree, built = scratch if PACKED else CACHE, scratch / travel.STAND_INS
    if PACKED:
        travel.unpack(suite, options.arch, tree)
    else:
        built.mkdir()
        stand_ins.build(built)
    env = {**runtime.base_environment(options.gpu), "HIPVK_ARCH": options.arch, **caches_in(scratch)}
    # ggml's reference would start a thread for each core in every job, and would start a debugger after an abort.
    env |= {"OMP_THREAD_LIMIT": str(max(1, programs.CORES // options.jobs)), "GGML_NO_BACKTRACE": "1"}
    idle = Launcher(suite, tree, built, built / stand_ins.IDLE, env, options.timeout, end)
    found = sorted(tree.glob(suite.programs))
    with ThreadPoolExecutor(options.jobs) as pool:
        cases = dict(zip(found, pool.map(idle.list_cases, found), strict=True))
    batches = plan(suite, cases, options)
    titles = {suite.title(program, name) for program, names in batches for name in names}
    if not titles:
        raise ToolError("no case matches")
    if library is None:
        print("\n".join(sorted(titles)))
        return 0
    say(f"==> Running {len(titles)} cases of {suite.name} for {options.arch}")
    trials = run_batches(batches, dataclasses.replace(idle, runtime=library), idle, options)
    print(report.summarise(suite.name, trials, sum(len(set(names)) for names in cases.values()), len(titles)))
    return 0 if trials and not any(trial.failed for trial in trials) else 1


def main() -> int:
    options = parse()
    suite = SUITES[options.suite]
    if not PACKED:
        install.ensure(*suite.components)
    if options.pack:
        if PACKED:
            raise ToolError("pack from a checkout")
        with step(f"Packing into {options.pack}"):
            travel.pack(suite, options.arch, options.pack.resolve())
        return 0
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with tempfile.TemporaryDirectory(prefix="hipvk-suite-") as scratch:
        return run_suite(suite, Path(scratch), options)
