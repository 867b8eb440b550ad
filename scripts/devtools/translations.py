"""Checks that the kernels of Debian's rocRAND, rocSPARSE and ggml translate to valid SPIR-V."""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from . import environment, install, runtime
from .arguments import add_jobs, positive
from .cases import SPIRV_VAL
from .console import ToolError
from .paths import CACHE

# The component of the cache, and the file in its library folder.
LIBRARIES = {
    "rocrand": ("sid", "librocrand.so.1"),
    "rocsparse": ("sid-sparse", "librocsparse.so.1"),
    "ggml": ("ggml", "ggml/backends0/libggml-hip.so"),
}
# Debian 12's builds, which have no gfx11 code, are checked only when they are named.
OLDER_LIBRARIES = {"rocrand-5": ("rocrand", "librocrand.so.1"), "rocsparse-5": ("rocsparse", "librocsparse.so.0")}
KNOWN = LIBRARIES | OLDER_LIBRARIES
TARGETS = ("gfx1030", "gfx1100")
REQUIRED_SHARE = 0.995
SLOW_SECONDS = 2
EXAMPLES = 3


@dataclass
class Tally:
    title: str
    kernels: int = 0
    seconds: float = 0.0
    # Kernels by cause.
    failures: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    slow: list[tuple[float, str]] = field(default_factory=list)

    @property
    def valid(self) -> int:
        return self.kernels - sum(map(len, self.failures.values()))

    def fail(self, kernel: str, message: str) -> None:
        """Numbers are left out of the cause, so that like failures fall together."""
        self.failures[re.sub(r"\b(0x[0-9a-f]+|[vs]?\d+)\b", "N", message.strip())].append(kernel)

    def read(self, line: str) -> None:
        """Takes a line of `hipvk translate --verbose`."""
        if found := re.fullmatch(r"ok \S+ (\S+): .* in ([\d.]+) ms", line):
            seconds = float(found[2]) / 1000
            self.kernels += 1
            self.seconds += seconds
            if seconds > SLOW_SECONDS:
                self.slow.append((seconds, found[1]))
        elif found := re.fullmatch(r"FAILED \S+ (\S+): (.*)", line):
            self.kernels += 1
            self.fail(found[1], found[2])

    def describe(self, verbose: bool) -> str:
        limit = None if verbose else EXAMPLES
        lines = [f"{self.title}: {self.valid} of {self.kernels} kernels valid, translated in {self.seconds:.0f} s"]
        for cause, kernels in sorted(self.failures.items(), key=lambda item: -len(item[1])):
            lines += [f"  {len(kernels)} failed: {cause}", *(f"    {kernel}" for kernel in kernels[:limit])]
        if self.slow:
            lines.append(f"  {len(self.slow)} took over {SLOW_SECONDS} s")
            lines += [f"    {seconds:.1f} s {kernel}" for seconds, kernel in sorted(self.slow, reverse=True)[:limit]]
        return "\n".join(lines)


def check(hipvk: Path, library: str, arch: str, options: argparse.Namespace) -> Tally:
    component, file = KNOWN[library]
    tally = Tally(f"{library} {arch}")
    command = [str(hipvk), "translate", "--verbose", str(CACHE / component / "usr/lib/x86_64-linux-gnu" / file)]
    command += [f"--arch={arch}", *(f"--{name}={getattr(options, name)}" for name in ("sample", "seed", "subgroup"))]
    with tempfile.TemporaryDirectory(prefix="hipvk-translations-") as temporary:
        dumps = Path(temporary)
        env = {**environment.with_tools(), "HIPVK_DUMP": temporary}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as child:
            for line in child.stdout or ():
                tally.read(line.rstrip())
                # The text dumps of a whole library would take tens of gigabytes.
                if tally.kernels % 100 == 0:
                    for text in [*dumps.glob("*.ir"), *dumps.glob("*.s")]:
                        text.unlink()
        modules = sorted(dumps.glob("*.spv"))
        if child.returncode not in (0, 1) or not tally.kernels or (tally.valid and not modules):
            raise ToolError(f"{' '.join(command)} ended with {child.returncode} after {tally.kernels} kernels")
        for module in modules:
            verdict = subprocess.run([*SPIRV_VAL, module], env=env, capture_output=True, text=True)
            if verdict.returncode != 0:
                tally.fail(module.name.partition(".")[0], "spirv-val: " + verdict.stderr.partition("\n")[0])
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("libraries", nargs="*", metavar="LIBRARY", help=f"of {' '.join(KNOWN)} (default: {' '.join(LIBRARIES)})")
    add("--arch", action="append", help=f"repeatable (default: {' and '.join(TARGETS)})")
    add("--sample", type=positive, default=1, metavar="N", help="only about one kernel in N (default: all)")
    add("--seed", type=int, default=0, help="chooses the sample (default: 0)")
    add("--subgroup", type=positive, default=32, metavar="SIZE", help="the device's subgroup size (default: 32)")
    add_jobs(parser)
    add("-v", "--verbose", action="store_true", help=f"name every failed or slow kernel, not {EXAMPLES} of each kind")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    names = options.libraries or list(LIBRARIES)
    for name in names:
        if name not in KNOWN:
            parser.error(f"no library is named {name}; choose from {', '.join(KNOWN)}")
    install.ensure("vulkan", *(KNOWN[name][0] for name in names))
    hipvk = runtime.library(options).parent / "bin" / "hipvk"
    if not hipvk.exists():
        raise ToolError(f"{hipvk} does not exist; give --library the lib folder of a whole build")
    jobs = [(name, arch) for name in names for arch in options.arch or TARGETS]
    valid = kernels = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for tally in pool.map(lambda job: check(hipvk, job[0], job[1], options), jobs):
            print(tally.describe(options.verbose), flush=True)
            valid, kernels = valid + tally.valid, kernels + tally.kernels
    print(f"{valid} of {kernels} kernels valid ({valid / kernels:.2%}; {REQUIRED_SHARE:.1%} are required)")
    return 0 if valid >= REQUIRED_SHARE * kernels else 1
