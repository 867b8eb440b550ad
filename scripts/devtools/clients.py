"""Runs the scripts in conformance/clients, each with a pinned release of its package and set up as the docs say."""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from . import conformance, environment, install, runtime
from .arguments import add_gpu, positive
from .cases import Case, Result, Runner
from .console import ToolError
from .paths import CACHE, CONFORMANCE
from .programs import Program

NEEDS = "Python 3.11, 3.12 or 3.13"
CAN_RUN = (3, 11) <= sys.version_info[:2] <= (3, 13)


class Script(Program):
    @property
    def path(self) -> Path:
        return self.source


@dataclass(frozen=True)
class Client:
    """`{dist}` in a setting stands for the folder that holds hipvk's bin and lib."""

    script: str
    quick: tuple[str, ...]
    settings: dict[str, str] = field(default_factory=dict)


COMGR = str(CACHE / "comgr")
TRITON = {"TRITON_LIBHIP_PATH": "{dist}/lib/libamdhip64.so", "TRITON_HOME": str(CACHE / "triton-home")}
# A client's name is that of its component, if it needs one.
CLIENTS = {
    "ctypes": Client("ctypes", ("extra_buffer", "amds_own_hiprtc"), {"ROCM_PATH": "{dist}", "AMD_ROCM_PATH": COMGR}),
    "hipcc": Client("hipcc", ("makefile",), {"ROCM_PATH": "{dist}"}),
    "hip-python": Client("hip_python", ("compile_and_launch",), {"ROCM_PATH": "{dist}"}),
    "tinygrad": Client(
        "tinygrad",
        ("softmax_of_a_product",),
        {"DEV": "HIP", "ROCM_PATH": "{dist}", "COMGR_PATH": f"{COMGR}/lib/libamd_comgr.so", "CC": "clang"},
    ),
    "triton-3.3": Client("triton", ("fused_softmax",), {**TRITON, "TRITON_HIP_LLD_PATH": "{dist}/sdk/llvm/bin/ld.lld"}),
    "triton-3.9": Client("triton", ("matmul_f16",), TRITON),
    "cupy": Client(
        "cupy",
        ("sum_of_squares",),
        {
            "LD_LIBRARY_PATH": "{dist}/cupy/lib",
            "CPATH": "{dist}/cupy/include",
            "PATH": "{dist}/bin",
            "CUPY_CACHE_DIR": ".",
        },
    ),
}


def environment_of(name: str, dist: Path, gpu: bool) -> dict[str, str]:
    env = runtime.base_environment(gpu)
    for variable, template in CLIENTS[name].settings.items():
        value = template.replace("{dist}", str(dist))
        is_list = variable in environment.SEARCH_PATHS
        env = environment.prepend(env, variable, Path(value)) if is_list else {**env, variable: value}
    packages = [name, "numpy"] if name in install.COMPONENTS else []
    install.ensure("sdk", "comgr", *packages)
    env["PYTHONPATH"] = os.pathsep.join(str(CACHE / package) for package in packages)
    # The scripts must find this Python, which the packages were chosen for.
    return environment.prepend(env, "PATH", Path(sys.executable).parent)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"clients: {' '.join(CLIENTS)}")
    add = parser.add_argument
    add("filters", nargs="*", metavar="FILTER", help="part of a client's name, or CLIENT:CASE, each a part of the name")
    add("--long", action="store_true", help="run every case, not only each client's quick ones")
    add("-j", "--jobs", type=positive, default=1, help="processes at a time")
    add_gpu(parser)
    add("--quick", action="store_true", help="leave out spirv-val and the validation layer")
    add("-v", "--verbose", action="store_true", help="show all output, of passing cases too")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    if not CAN_RUN:
        raise ToolError(f"the pinned clients need {NEEDS}")
    library = runtime.library(options)
    filters = [word.partition(":") for word in options.filters or [""]]

    results: list[Result] = []
    for name, client in CLIENTS.items():
        if not (parts := [case for part, _, case in filters if part in name]):
            continue
        script = Script(name, CONFORMANCE / "clients" / f"with_{client.script}.py")
        runner = Runner(environment_of(name, library.parent, options.gpu), library, 900, not options.quick)
        names = runner.list_cases(script) if options.long or any(parts) else client.quick
        if isinstance(names, Result):
            conformance.report(names, "", options.verbose)
            results.append(names)
            continue
        cases = [Case(script, case) for case in names if any(part in case for part in parts)]
        results += conformance.run_cases(runner, cases, options.jobs, options.verbose, [])
    if not results:
        raise ToolError(f"no case matches {' '.join(options.filters)}")
    return conformance.summarise(results, not options.quick)
