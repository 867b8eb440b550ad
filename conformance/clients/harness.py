"""Gives a script the command line of a conformance program: `--list`, or the name of a case to run."""

import sys
from collections.abc import Callable

CASES: dict[str, Callable[[], None]] = {}


def case(function: Callable[[], None]) -> Callable[[], None]:
    CASES[function.__name__] = function
    return function


def main() -> None:
    if sys.argv[1:] == ["--list"]:
        print("\n".join(CASES))
    elif len(sys.argv) == 2 and sys.argv[1] in CASES:
        CASES[sys.argv[1]]()
    else:
        sys.exit(f"usage: {sys.argv[0]} --list | {' | '.join(CASES)}")
