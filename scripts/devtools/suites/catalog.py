"""The suites: where their files are, how to list and choose cases, and how to read their output."""

from __future__ import annotations

import enum
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import stand_ins

LIB = "usr/lib/x86_64-linux-gnu"
LOADER = f"sid/{LIB}/ld-linux-x86-64.so.2"
# Sid's programs need sid's C library, and then so does the Vulkan driver.
C_LIBRARIES = tuple(f"sid/{LIB}/{name}.so*" for name in ("ld-linux-x86-64", "lib[!r]*", "libresolv", "librt"))


class Outcome(enum.Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped by the suite"
    BLAS = "call BLAS"


@dataclass(frozen=True)
class Suite(ABC):
    """Paths are patterns below the tool cache, and each starts with a component of it."""

    name: str
    programs: str
    libraries: tuple[str, ...] = ()
    workplace: str = "."
    # How many cases share a process, and so the start of Vulkan and their translated kernels.
    batch: int = 8

    @property
    def files(self) -> tuple[str, ...]:
        return (self.programs, *self.libraries, *C_LIBRARIES)

    @property
    def components(self) -> list[str]:
        return sorted({pattern.partition("/")[0] for pattern in self.files})

    @abstractmethod
    def listing(self) -> tuple[list[str], dict[str, str]]:
        """The arguments and variables with which a program names its cases, on the idle runtime."""

    @abstractmethod
    def read_listing(self, output: str) -> list[str]:
        """The names in the order in which they run. One may come twice."""

    @abstractmethod
    def choose(self, names: Sequence[str]) -> list[str]:
        """The arguments that run these cases."""

    @abstractmethod
    def read_line(self, line: str, name: str) -> Outcome | None:
        """The outcome of the case `name`, if this line gives it."""

    def title(self, program: Path, name: str) -> str:
        return f"{program.name}:{name}"


class GoogleTest(Suite):
    def listing(self) -> tuple[list[str], dict[str, str]]:
        return ["--gtest_list_tests"], {}

    def read_listing(self, output: str) -> list[str]:
        names, group = [], ""
        for line in output.splitlines():
            word = line.partition("#")[0].strip()
            if line.startswith("  ") and group:
                names.append(group + word)
            else:
                group = word if re.fullmatch(r"\S+\.", word) else ""
        return [name for name in names if "DISABLED_" not in name]

    def choose(self, names: Sequence[str]) -> list[str]:
        # Without the break, a wrong array gives a message for each element.
        return ["--gtest_color=no", "--gtest_break_on_failure", f"--gtest_filter={':'.join(names)}"]

    def read_line(self, line: str, name: str) -> Outcome | None:
        found = re.search(r"\[ +(OK|FAILED|SKIPPED) +\] ([^\s,]+)", line)
        outcomes = {"OK": Outcome.PASSED, "FAILED": Outcome.FAILED, "SKIPPED": Outcome.SKIPPED}
        return outcomes[found[1]] if found and found[2] == name else None


class BackendOps(Suite):
    """ggml's test-backend-ops, which compares the HIP back end with the CPU's."""

    TEST = ("test", "-b", "ROCm0")

    def listing(self) -> tuple[list[str], dict[str, str]]:
        # Its `support` mode leaves out the cases of several operations. With no memory, each supported case fails
        # at once and is named in the summary.
        return list(self.TEST), {"IDLE_RUNTIME_FULL": "1"}

    def read_listing(self, output: str) -> list[str]:
        return re.findall(r"^  (\w+\(.*\))$", output.partition("Failing tests:")[2], re.MULTILINE)

    def choose(self, names: Sequence[str]) -> list[str]:
        return [*self.TEST, "-o", ",".join(names)]

    def read_line(self, line: str, name: str) -> Outcome | None:
        if stand_ins.BLAS_MESSAGE in line:
            return Outcome.BLAS
        _, found, verdict = line.partition(f"  {name}: ")
        if not found:
            return None
        return Outcome.SKIPPED if "not supported" in verdict else Outcome.PASSED if verdict == "OK" else Outcome.FAILED

    def title(self, program: Path, name: str) -> str:
        return name


BACKENDS = f"ggml/{LIB}/ggml/backends0"
SUITES: dict[str, Suite] = {
    suite.name: suite
    for suite in (
        GoogleTest("rocrand", "sid/usr/libexec/rocm/librocrand1-tests/test_*", (f"sid/{LIB}/librocrand.so*",)),
        GoogleTest("rocprim", "rocprim/usr/libexec/rocm/librocprim-tests/test_*", batch=4),
        # ggml looks for its back ends where Debian installs them, and in the working directory.
        BackendOps(
            "ggml",
            "ggml/usr/libexec/x86_64-linux-gnu/ggml/test-backend-ops",
            (f"ggml/{LIB}/libggml*", f"{BACKENDS}/*"),
            workplace=BACKENDS,
            batch=24,
        ),
    )
}
