"""What becomes of a conformance run's results: expected failures, a JUnit report, and the check of its calls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

from .cases import Result, Verdict
from .console import ToolError
from .paths import CONFORMANCE, ROOT

API_PAGE = ROOT / "docs" / "api.md"
HSA_PAGE = ROOT / "docs" / "hsa-api.md"
UNREACHED = CONFORMANCE / "unreached.txt"
NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def read_list(file: Path) -> list[str]:
    """One entry a line; `#` starts a comment."""
    try:
        lines = file.read_text().splitlines()
    except (OSError, UnicodeError) as error:
        raise ToolError(f"cannot read {file}: {error}") from error
    return [entry for line in lines if (entry := line.partition("#")[0].strip())]


def is_listed(result: Result, pattern: str) -> bool:
    """A pattern covers a case in every mode, and a program that did not build or list its cases."""
    return fnmatchcase(result.title.split()[0], pattern)


def expect(result: Result, patterns: Sequence[str]) -> Result:
    if result.verdict is Verdict.FAILED and any(is_listed(result, pattern) for pattern in patterns):
        return replace(result, verdict=Verdict.EXPECTED)
    return result


def surprises(results: Sequence[Result], patterns: Sequence[str]) -> list[Result]:
    """A failure for each pattern under which cases passed and none failed, so that the list stays true."""
    found = []
    for pattern in patterns:
        verdicts = {each.verdict for each in results if is_listed(each, pattern)}
        if Verdict.PASSED in verdicts and Verdict.EXPECTED not in verdicts:
            found.append(Result(pattern, Verdict.FAILED, "it passes, but is listed as an expected failure"))
    return found


def coverage(calls: Path) -> Result:
    """Judges the trace that HIPVK_CALLS left."""
    hip, hsa = (page.read_text().partition("\n## Working")[2] for page in (API_PAGE, HSA_PAGE))
    # HSA's other names for a function are its own address, so the trace cannot tell them from it.
    rows = hip.splitlines() + [row for row in hsa.splitlines() if "| Another name for" not in row]
    working = set(re.findall(r"^\| `(\w+)`", "\n".join(rows), re.MULTILINE))
    called = set(calls.read_text().split()) if calls.exists() else set()
    missing = sorted(working - called - set(read_list(UNREACHED)))
    reason = f"{len(working & called)} of {len(working)} working functions were called with success"
    output = "".join(f"no case calls {name}\n" for name in missing)
    return Result("coverage", Verdict.FAILED if missing or not working else Verdict.PASSED, reason, output)


def write_junit(file: Path, results: Sequence[Result]) -> None:
    """A suite for each program. JUnit has no expected failure, so that is a skip."""
    tags = {Verdict.FAILED: "failure", Verdict.SKIPPED: "skipped", Verdict.EXPECTED: "skipped"}
    programs: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda each: each.title):
        programs.setdefault(result.title.partition(":")[0], []).append(result)

    def totals(part: Sequence[Result]) -> dict[str, str]:
        kinds = [tags.get(each.verdict) for each in part]
        counts = {"tests": len(part), "failures": kinds.count("failure"), "skipped": kinds.count("skipped")}
        return {**{name: str(n) for name, n in counts.items()}, "time": f"{sum(each.seconds for each in part):.3f}"}

    root = ElementTree.Element("testsuites", totals(results), name="conformance")
    for program, part in programs.items():
        suite = ElementTree.SubElement(root, "testsuite", totals(part), name=program)
        for result in part:
            name = result.title.partition(":")[2] or program
            case = ElementTree.SubElement(suite, "testcase", classname=program, name=name, time=f"{result.seconds:.3f}")
            if tag := tags.get(result.verdict):
                message = f"{result.verdict.value}: {result.reason}".removesuffix(": ")
                ElementTree.SubElement(case, tag, message=message).text = NOT_XML.sub("\ufffd", result.output)
    ElementTree.indent(root)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        ElementTree.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)
    except OSError as error:
        raise ToolError(f"cannot write {file}: {error.strerror}") from error
