"""Builds the programs in conformance/cases and runs each case, by default in its own process."""

from __future__ import annotations

import argparse
import resource
import tempfile
import threading
import zlib
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from . import abilities, outcomes, passes, programs, runtime, sanitizer, together
from .arguments import add_gpu, add_jobs, positive
from .cases import Case, Result, Runner, Verdict
from .console import ToolError
from .paths import PACKED
from .programs import Program

# Every case runs under LD_LIBRARY_PATH with all features. One in this many runs again in each other mode.
PRELOAD_ONE_IN = 16
DISABLE_ONE_IN = 4
BRIEF_DISABLE_ONE_IN = 16
# Features that have a fallback, so that a case must pass without them too.
HIDDEN_FEATURES = (
    "explicit_shared_layout,maximal_reconvergence,float32_atomic_add,exact_division,fast_transfers,timestamps,"
    "unaligned_global_memory"
)
OUTPUT_LINES = 40


def add_options(parser: argparse.ArgumentParser, timeout: int) -> None:
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="part of a program's name, part of a case's, or PROGRAM:CASE")
    add_jobs(parser)
    add("--timeout", type=positive, default=timeout, metavar="SECONDS", help=f"for each case (default: {timeout})")
    add_gpu(parser)
    add("--quick", action="store_true", help="run each case once, without spirv-val and the validation layer")
    speed = parser.add_mutually_exclusive_group().add_argument
    speed("--slow", action="store_true", help="add the cases that lavapipe takes minutes to compile; --gpu implies it")
    speed("--no-slow", action="store_true", help="leave those out, also with --gpu or from a pack")
    add("--list", action="store_true", help="print the cases and run none")
    add("-v", "--verbose", action="store_true", help="show all output, of passing cases too")
    add("--driver", type=Path, metavar="JSON", help="use only the Vulkan driver that this manifest names")
    add("--expect-failures", type=Path, metavar="FILE", help="cases that must fail: a PROGRAM:CASE pattern a line")
    add("--junit", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    parser.set_defaults(coverage=False, check_memory=False, synchronization=False, sanitize=False, together=False)
    parser.set_defaults(without=[], skip_passes=[])
    runtime.add_library_options(parser)


def parse_filters(words: Sequence[str], candidates: Sequence[Program]) -> list[tuple[str, str]]:
    """Gives (program part, case part) pairs. A bare word names programs if it can, which spares building the rest."""
    filters = []
    for word in words:
        program, colon, case = word.partition(":")
        names_program = colon or any(word in each.name for each in candidates)
        filters.append((program, case) if names_program else ("", word))
    return filters or [("", "")]


def is_marked(case: Case, directive: str) -> bool:
    return any(part in case.title for part in (programs.directive(case.program.source, directive) or "").split())


def checker(library: Path) -> list[str | Path]:
    command = library.parent / "bin" / "hipvk"
    if not command.is_file():
        raise ToolError(f"--check-memory needs hipvk's own libraries, with the command at {command}")
    return [command, "run", "--check-memory"]


def modes(program: Program, name: str, quick: bool, without: Sequence[str] = (), slow: bool = True) -> list[Case]:
    if without:
        return [Case(program, name, disable=hidden) for hidden in abilities.lists(without)]
    cases = [Case(program, name)]
    for hidden in abilities.lists((programs.directive(program.source, "also-without") or "").split()):
        cases.append(Case(program, name, disable=hidden))
    if not quick:
        # By hash, so that adding a case leaves the choice for the others alone.
        lot = zlib.crc32(cases[0].title.encode())
        if lot % PRELOAD_ONE_IN == 1:
            cases.append(Case(program, name, preload=True))
        if lot % (DISABLE_ONE_IN if slow else BRIEF_DISABLE_ONE_IN) == 0:
            cases.append(Case(program, name, disable=HIDDEN_FEATURES))
    return cases


def report(result: Result, progress: str, verbose: bool) -> None:
    word = {Verdict.PASSED: "ok  ", Verdict.FAILED: "FAIL", Verdict.SKIPPED: "skip"}.get(result.verdict, "xfail")
    text = [f"{progress}{word} {result.title} ({result.reason or f'{result.seconds:.1f} s'})"]
    if verbose or result.verdict in (Verdict.FAILED, Verdict.SKIPPED):
        lines = result.output.splitlines()
        if not verbose and len(lines) > OUTPUT_LINES:
            half = OUTPUT_LINES // 2
            lines[half:-half] = [f"... {len(lines) - OUTPUT_LINES} more lines; --verbose shows them"]
        text += [f"        {line}" for line in lines]
    print("\n".join(text), flush=True)


def summarise(results: Sequence[Result], validated: bool) -> int:
    failures = sorted((each for each in results if each.verdict is Verdict.FAILED), key=lambda each: each.title)
    print()
    for failure in failures:
        print(f"FAIL {failure.title} ({failure.reason})")
    if validated:
        print(f"spirv-val checked {sum(each.modules for each in results)} modules; the validation layer was on")
    counts = Counter(each.verdict for each in results)
    shown = [verdict for verdict in Verdict if counts[verdict] or verdict is not Verdict.EXPECTED]
    print(", ".join(f"{counts[verdict]} {verdict.value}" for verdict in shown))
    return 1 if failures else 0


def run_cases(
    runner: Runner, cases: Sequence[Case], jobs: int, verbose: bool, expected: Sequence[str], in_turn: bool = False
) -> list[Result]:
    results = []
    solitary = [case for case in cases if is_marked(case, "no-parallel")]
    others = [case for case in cases if case not in solitary]
    shared = together.groups(others) if in_turn else [[case] for case in others]
    interrupted = threading.Event()

    def run_group(group: Sequence[Case]) -> list[Result]:
        return list(takewhile(lambda _: not interrupted.is_set(), together.run(runner, group)))

    for groups, width in ((shared, jobs), ([[case] for case in solitary], 1)):
        pool = ThreadPoolExecutor(width)
        try:
            for future in as_completed([pool.submit(run_group, group) for group in groups]):
                for result in future.result():
                    results.append(outcomes.expect(result, expected))
                    report(results[-1], f"[{len(results)}/{len(cases)}] ", verbose)
        except KeyboardInterrupt:
            interrupted.set()
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            runner.stop()
    return results


def run_suite(candidates: Sequence[Program], options: argparse.Namespace, env: dict[str, str]) -> int:
    filters = parse_filters(options.filters, candidates)
    chosen = [each for each in candidates if any(part in each.name for part, _ in filters)]
    skipped = passes.lists(options.skip_passes) or [""]
    takes_slow = options.slow or (options.gpu or PACKED) and not options.no_slow
    chosen = [each for each in chosen if takes_slow or not is_marked(Case(each, ""), "slow")]
    expected = outcomes.read_list(options.expect_failures) if options.expect_failures else []
    if options.driver:
        if not options.driver.is_file():
            raise ToolError(f"{options.driver} is not a file; drivers' manifests are in /usr/share/vulkan/icd.d")
        env = {**env, "VK_DRIVER_FILES": str(options.driver.resolve())}
    validate = not (options.quick or PACKED)
    library = sanitizer.library() if options.sanitize else runtime.library(options)
    if options.synchronization:
        if not validate:
            raise ToolError("--synchronization needs the validation layer, which --quick leaves out")
        env = {**env, "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true"}
    if options.sanitize:
        env = sanitizer.preloading(env)
    runner = Runner(env, library, options.timeout, validate, checker(library) if options.check_memory else ())
    errors = programs.build_all(chosen, options.jobs)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    results = [Result(program.name, Verdict.FAILED, "did not build", error) for program, error in errors.items()]
    cases: list[Case] = []
    for program in (each for each in chosen if each not in errors):
        listing = runner.list_cases(program)
        if isinstance(listing, Result):
            results.append(listing)
            continue
        for name in listing:
            if options.check_memory and name in (programs.directive(program.source, "no-checker") or "").split():
                continue
            if any(program_part in program.name and case_part in name for program_part, case_part in filters):
                cases += modes(program, name, options.quick, options.without, takes_slow)
    cases = [replace(case, skipped_passes=each) for each in skipped for case in cases]
    cases = [case for case in cases if takes_slow or not is_marked(case, "slow")]
    if not (runner.library / "libhipvk.so").exists():
        cases = [case for case in cases if not (case.disable or case.skipped_passes)]
    if not cases and not results:
        raise ToolError(f"no case matches {' '.join(options.filters)}" if options.filters else "there are no cases")
    results = [outcomes.expect(result, expected) for result in results]
    for result in results:
        report(result, "", options.verbose)
    if options.list:
        print("\n".join(case.title for case in cases))
        return 1 if results else 0
    with tempfile.TemporaryDirectory(prefix="hipvk-calls-") as temporary:
        calls = Path(temporary) / "calls"
        if options.coverage:
            runner.env["HIPVK_CALLS"] = str(calls)
        results += run_cases(runner, cases, options.jobs, options.verbose, expected, options.together)
        if options.coverage:
            results.append(outcomes.coverage(calls))
            report(results[-1], "", verbose=True)
    results += outcomes.surprises(results, expected)
    if options.junit:
        outcomes.write_junit(options.junit, results)
    return summarise(results, validate)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser, timeout=120)
    programs.add_arch_option(parser)
    parser.add_argument(
        "--without",
        action="append",
        metavar="LIST",
        help="run only with these abilities hidden; `all` hides all that have a fallback, and `each` one at a time",
    )
    parser.add_argument(
        "--skip-passes",
        action="append",
        metavar="LIST",
        help="run only with these optional passes skipped; `all` skips all, and `each` one at a time",
    )
    parser.add_argument("--together", action="store_true", help="run a program's cases in one process; implies --quick")
    if PACKED:
        parser.add_argument("--arch", action="append", help="run the builds that scripts/pack --alone made; repeatable")
    else:
        parser.add_argument("--coverage", action="store_true", help="fail unless the cases call every working function")
        parser.add_argument("--synchronization", action="store_true", help="turn on synchronization validation too")
        under = parser.add_mutually_exclusive_group().add_argument
        under("--check-memory", action="store_true", help="run each case under hipvk's memory checker")
        under("--sanitize", action="store_true", help="use a debug build of hipvk with AddressSanitizer")
    options = parser.parse_args()
    options.quick |= options.together
    if PACKED and options.arch:
        candidates = [each for arch in options.arch for each in programs.alone("cases", arch)]
    else:
        candidates = programs.discover("cases", options.arch)
    return run_suite(candidates, options, runtime.base_environment(options.gpu))
