"""Installs hipvk from the tarball, the .deb and a git clone, then builds and runs programs against each."""

from __future__ import annotations

import argparse
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import environment, install, programs, runtime, tree
from .console import ToolError, run, say, step
from .paths import CACHE, CONFORMANCE, ROOT, SCRIPTS, SDK

PROJECT = CONFORMANCE / "package"


def check(condition: bool, what: str) -> None:
    if not condition:
        raise ToolError(f"not true: {what}")


def run_demo(command: Path, demo: Path, env: dict[str, str], scratch: Path) -> None:
    """The program checks its picture. AMD's runtime is the only one on its search path."""
    run([command, "run", demo, scratch / "demo.ppm"], runtime.on_path(env, SDK / "lib"))


def build_with_pkg_config(prefix: Path, env: dict[str, str], scratch: Path) -> None:
    if not shutil.which("pkg-config"):
        say("hip.pc is not tried: there is no pkg-config")
        return
    flags = run(["pkg-config", "--cflags", "--libs", "hip"], {**env, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    for compiler, language in (("cc", "c"), ("c++", "c++")):
        run([compiler, "-x", language, PROJECT / "host.c", *shlex.split(flags), "-o", scratch / "host"], env)
        check(run([scratch / "host"], runtime.on_path(env, prefix / "lib")).endswith("copied\n"), "host.c runs")


def build_with_cmake(prefix: Path, env: dict[str, str], scratch: Path, device: bool) -> None:
    """What CMake builds finds the library through its own RPATH."""
    cmake, build = CACHE / "cmake/cmake/data/bin/cmake", scratch / f"build-{device}"
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_MAKE_PROGRAM={CACHE / 'cmake/bin/ninja'}"]
    if device:
        # The tree holds no compiler, and ROCM_PATH may name the tree all the same.
        env = {**env, "ROCM_PATH": str(prefix), "HIP_PATH": str(SDK)}
        settings += [f"-DCMAKE_CXX_COMPILER={prefix / 'bin/hipcc'}", "-DGPU_TARGETS=gfx1030"]
    run([cmake, "-G", "Ninja", "-S", PROJECT, "-B", build, *settings], env)
    for target in ["device"] if device else ["host_c", "host_cpp"]:
        run([cmake, "--build", build, "--target", target], env)
        check(run([build / target], env).endswith("launched\n" if device else "copied\n"), f"{target} runs")


def spares_rocm(command: list[str | Path], scratch: Path) -> None:
    rocm = scratch / "rocm"
    (rocm / "lib").mkdir(parents=True)
    (rocm / "lib/libamdhip64.so.6.2").write_text("AMD's")
    (rocm / "lib" / runtime.SONAME).symlink_to("libamdhip64.so.6.2")
    before = tree.files(rocm)
    refused = subprocess.run([*command, "--prefix", rocm], capture_output=True, text=True, check=False)
    check(refused.returncode == 1 and "--force" in refused.stderr, "a prefix with a ROCm is refused")
    check(tree.files(rocm) == before, "a refused install changes nothing")
    run([*command, "--prefix", rocm, "--force"])
    check(tree.is_elf(rocm / "lib" / runtime.SONAME), "--force installs")
    check((rocm / "lib/libamdhip64.so.6.2").read_text() == "AMD's", "--force does not write through a link")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="let the clone build hipvk, and try all on each install")
    runtime.add_library_options(parser)
    options = parser.parse_args()
    library = ["--library", str(runtime.library(options))]
    install.ensure("cmake")
    [demo] = programs.variants(CONFORMANCE / "demo" / "spheres.hip")
    programs.require([demo])

    with tempfile.TemporaryDirectory(prefix="hipvk-package-") as temporary:
        scratch = Path(temporary)
        env = {**runtime.base_environment(gpu=False), "XDG_CACHE_HOME": temporary}
        # No tool of the cache is on the path of a user's build.
        env = environment.prepend({**env, "PATH": ""}, "PATH", Path("/usr/bin"), Path("/bin"))
        run([SCRIPTS / "package", scratch, *library])
        run(["tar", "--extract", "--file", *scratch.glob("*.tar.gz")], cwd=scratch)
        prefixes = {"tarball": scratch / f"hipvk-{tree.version()}"}
        commands = {}
        if shutil.which("dpkg-deb"):
            [deb] = scratch.glob("*.deb")
            check("libvulkan1" in run(["dpkg-deb", "--field", deb, "Depends"]), "the .deb needs the Vulkan loader")
            run(["dpkg-deb", "--extract", deb, scratch / "root"])
            prefixes[".deb"], commands[".deb"] = scratch / "root/opt/hipvk", scratch / "root/usr/bin/hipvk"
        else:
            say("The .deb is not tried: there is no dpkg-deb")
        with step("Installing from a clone, twice, and beside a ROCm"):
            run(["git", "clone", "--quiet", ROOT.as_uri(), scratch / "clone"])
            command: list[str | Path] = [scratch / "clone/scripts/install", *(["--debug"] if options.long else library)]
            prefixes["clone"] = scratch / "with space"
            for _ in range(2):
                run([*command, "--prefix", prefixes["clone"]])
            spares_rocm(command, scratch)
            shutil.rmtree(scratch / "clone")

        for name, prefix in prefixes.items():
            with step(f"Using the install from the {name}"):
                work = Path(tempfile.mkdtemp(dir=scratch))
                run_demo(commands.get(name, prefix / "bin/hipvk"), demo.path, env, work)
                build_with_pkg_config(prefix, env, work)
                if options.long or name == "tarball":
                    build_with_cmake(prefix, env, work, device=False)
                    build_with_cmake(prefix, env, work, device=True)
    return 0
