"""Runs a stencil on Open MPI ranks that exchange halos through IPC handles, and checks it against the host."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from . import programs, runtime
from .arguments import add_gpu
from .cases import Runner
from .console import Command, ToolError
from .paths import CACHE, CONFORMANCE
from .programs import Program

TREE = CACHE / "openmpi"
PROGRAM = Program(
    "mpi/halo",
    CONFORMANCE / "mpi" / "halo.hip",
    (f"-I{TREE / 'include'}", f"-L{TREE / 'lib'}", "-lmpi", f"-Wl,-rpath,{TREE / 'lib'}"),
    components=("sdk", "openmpi"),
)
# Messages go through shared memory, the launcher stays on this machine, and a waiting rank yields its core.
SETTINGS = {
    "pml": "ob1",
    "btl": "self,vader",
    "btl_vader_single_copy_mechanism": "none",
    "plm": "isolated",
    "oob_tcp_if_include": "lo",
    "mpi_yield_when_idle": "1",
}
TIMEOUT = 120


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, choices=range(2, 9), default=2, metavar="2..8", help="default: 2")
    add_gpu(parser)
    runtime.add_library_options(parser)
    options = parser.parse_args()
    library = runtime.library(options)
    programs.require([PROGRAM])
    env = runtime.on_path(runtime.base_environment(options.gpu), library)
    env |= {f"OMPI_MCA_{name}": value for name, value in SETTINGS.items()}
    placement = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", str(options.ranks)]
    command: Command = [TREE / "bin" / "mpirun", *placement, PROGRAM.path]
    runner = Runner(env, library, TIMEOUT, validate=False)
    with tempfile.TemporaryDirectory(prefix="hipvk-mpi-") as scratch:
        status, output = runner.execute(command, {**env, "TMPDIR": scratch}, Path(scratch))
    print(output, end="")
    if status != 0:
        raise ToolError(f"mpirun failed: {runner.describe(status)}")
    return 0
