#!/usr/bin/env python3
"""hipvk's hipcc, called as Makefiles call AMD's."""

import os
import subprocess
from pathlib import Path

from harness import case, main

ROCM = Path(os.environ["ROCM_PATH"])
FILES = {
    "main.cpp": """
        #include <hip/hip_runtime.h>
        __device__ int twice(int);
        #ifndef APART
        __device__ int twice(int x) { return 2 * x; }
        #endif
        extern "C" int seed(void);
        __global__ void show(int x) { printf("%d\\n", twice(x)); }
        int main() { show<<<1, 1>>>(seed()); return hipDeviceSynchronize(); }""",
    "twice.hip": "#include <hip/hip_runtime.h>\n__device__ int twice(int x) { return x + x; }",
    "seed.c": "int seed(void) { int class = 21; return class; }",
}


def hipcc(words: str) -> subprocess.CompletedProcess[str]:
    for name, text in FILES.items():
        Path(name).write_text(text)
    return subprocess.run([ROCM / "bin/hipcc", f"-I{ROCM}/include", *words.split()], capture_output=True, text=True)


def build_and_run(*steps: str) -> None:
    for step in steps:
        done = hipcc(step)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
    # The program finds hipvk by itself.
    others = [folder for folder in os.environ["LD_LIBRARY_PATH"].split(":") if Path(folder) != ROCM / "lib"]
    assert (
        b"42" in subprocess.check_output("./main", env={**os.environ, "LD_LIBRARY_PATH": ":".join(others)}).splitlines()
    )


@case
def makefile() -> None:
    build_and_run(
        "-Wall -Werror --offload-arch=native -c main.cpp",
        "-c seed.c -o seed.o",
        # The linker's -E and -h are not the compiler's.
        "main.o seed.o -lm -Xlinker -E -Xlinker -h -Xlinker name -o main",
    )


@case
def one_step_for_two_targets() -> None:
    build_and_run("--amdgpu-target=gfx1030 --offload-arch=gfx1101 main.cpp seed.c -o main")
    assert b"amdhsa--gfx1101" in Path("main").read_bytes()


@case
def relocatable_device_code() -> None:
    build_and_run("-fgpu-rdc -DAPART -c main.cpp twice.hip seed.c", "-fgpu-rdc main.o twice.o seed.o -o main")


@case
def queries_and_errors() -> None:
    assert hipcc("--version").stdout.startswith("HIP version: 6.2.")
    assert hipcc("-v").returncode == 0
    failed = hipcc("-Dseed=1 -fsyntax-only main.cpp")
    assert failed.returncode == 1 and "main.cpp:7" in failed.stderr


if __name__ == "__main__":
    main()
