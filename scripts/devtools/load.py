"""Runs each case of conformance/cases/reliability/load.hip at a tenth of its full size and at all of it.

The cases check their own results. Their costs are printed, and not judged.
"""

from __future__ import annotations

import argparse
import json

from . import programs, runtime
from .arguments import add_gpu, positive
from .cases import Case, Runner, Verdict
from .conformance import report
from .console import ToolError
from .paths import CONFORMANCE

SIZES = {
    "streams": 10_000,
    "events": 1_000_000,
    "queued_launches": 1_000_000,
    "launches_with_no_wait": 1_000_000,
    "allocations": 100_000,
    "pool_blocks": 100_000,
    "captured_graph": 100_000,
    "wide_graph": 100_000,
    "iterations": 1_000_000,
    "module_loads": 1_000,
    "device_resets": 1_000,
    # In seconds.
    "many_threads": 600,
}
TIMEOUT_SECONDS = 3600


def row(name: str, *cells: object) -> None:
    print(f"{name:22}" + "".join(f"{cell!s:>12}" for cell in cells), flush=True)


def measure(runner: Runner, case: Case, size: int) -> bool:
    runner.env["CHECK_SIZE"] = str(size)
    result = runner.run(case)
    if result.verdict is not Verdict.PASSED:
        report(result, f"at size {size:,}: ", verbose=False)
        return False
    (costs,) = (json.loads(line) for line in result.output.splitlines() if line.startswith("{"))
    times = (f"{costs[name]:.2f}" for name in ("seconds", "processor"))
    memory = (f"{costs[name] / 1024:.1f}" for name in ("peak_kib", "kept_kib"))
    row(case.name, f"{costs['work']:,}", *times, *memory, costs["threads"], costs["files"])
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help=f"part of one of: {', '.join(SIZES)}")
    parser.add_argument("--divide", type=positive, default=1, metavar="N", help="divide the sizes by this")
    add_gpu(parser)
    runtime.add_library_options(parser)
    options = parser.parse_args()
    names = [name for name in SIZES if any(word in name for word in options.filters or [""])]
    if not names:
        raise ToolError(f"no load matches; there are {', '.join(SIZES)}")
    runner = Runner(runtime.base_environment(options.gpu), runtime.library(options), TIMEOUT_SECONDS, validate=False)
    (program,) = programs.variants(CONFORMANCE / "cases/reliability/load.hip")
    programs.require([program])
    row("load", "size", "seconds", "CPU s", "peak MiB", "kept MiB", "new threads", "new files")
    sizes = [(name, max(SIZES[name] // options.divide // part, 1)) for name in names for part in (10, 1)]
    passed = [measure(runner, Case(program, name), size) for name, size in sizes]
    return 0 if all(passed) else 1
