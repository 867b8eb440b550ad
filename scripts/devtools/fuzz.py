"""Runs the cargo-fuzz targets of conformance/fuzz, from seeds that clang makes."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import environment, install
from .arguments import add_jobs, positive
from .console import Command, run, step
from .paths import CACHE, CONFORMANCE, HIPCC, ROOT, TARGET

PACKAGE = CONFORMANCE / "fuzz"
WORK = TARGET / "fuzz"
TRIPLE = "x86_64-unknown-linux-gnu"
# The longest input of each target.
TARGETS = {
    "bundle": 32768,
    "archive": 8192,
    "elf": 32768,
    "metadata": 8192,
    "instruction": 512,
    "printf": 256,
    "cache": 1024,
}
# An input that takes more is a finding.
CAPS = ("-timeout=60", "-rss_limit_mb=1024")
NOTE_HEADER_BYTES = 20
DESCRIPTOR_BYTES = 64
INSTRUCTIONS_PER_SEED = 6
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def compiled(folder: Path, *flags: str) -> bytes:
    source = CONFORMANCE / "code_object" / "sample.hip"
    run([HIPCC, "-O2", "-mprintf-kind=buffered", *flags, source, "-o", folder / "file"], environment.with_tools())
    return (folder / "file").read_bytes()


def section(folder: Path, name: str) -> bytes:
    """A section of the file that was compiled last."""
    run([CACHE / "bin" / "llvm-objcopy", f"--dump-section={name}={folder / 'section'}", folder / "file", os.devnull])
    return (folder / "section").read_bytes()


def encodings() -> Iterator[bytes]:
    """Short runs of the decoder's sample instructions, each after its processor's number and its wave size."""
    table = re.findall(r'\((0x\w+), "(gfx[\w-]+)"\)', (ROOT / "src/code_object/target.rs").read_text())
    machines = {name: int(number, 16) for number, name in table}
    runs: dict[bytes, list[bytes]] = {}
    for file in sorted((ROOT / "src/isa/tests/encodings").iterdir()):
        for processor, lanes, words in re.findall(r"^(gfx[\w-]+) (\d+) (\S+)", file.read_text(), re.MULTILINE):
            code = b"".join(int(word, 16).to_bytes(4, "little") for word in words.split(","))
            runs.setdefault(bytes([machines[processor], 16 | (lanes == "64")]), []).append(code)
    for head, codes in runs.items():
        for start in range(0, len(codes), INSTRUCTIONS_PER_SEED):
            yield head + b"".join(codes[start : start + INSTRUCTIONS_PER_SEED])


def message_pack(value: object) -> bytes:
    """Maps and lists have under 16 items, and strings under 32 bytes."""
    if isinstance(value, dict):
        return bytes([0x80 | len(value)]) + b"".join(message_pack(part) for pair in value.items() for part in pair)
    if isinstance(value, list):
        return bytes([0x90 | len(value)]) + b"".join(map(message_pack, value))
    if isinstance(value, str):
        return bytes([0xA0 | len(value)]) + value.encode()
    return struct.pack(">BI", 0xCE, value)


def archives(compressed_bundle: bytes) -> Iterator[bytes]:
    """A plain and a compressed .kpack archive. The reader does not look into a member, so any zstd frame will do."""
    frame = compressed_bundle[compressed_bundle.index(ZSTD_MAGIC) :]
    (unpacked,) = struct.unpack_from("<I", compressed_bundle, 12)
    plain = {"compression_scheme": "none", "blobs": [{"offset": 16, "size": 4}]}
    zstd = {"compression_scheme": "zstd-per-kernel", "zstd_offset": 16}
    for body, size, layout in ((b"code", 4, plain), (struct.pack("<II", 1, len(frame)) + frame, unpacked, zstd)):
        toc = {"lib/libtest.so#0": {"gfx90a:xnack+": {"type": "hsaco", "ordinal": 0, "original_size": size}}}
        yield struct.pack("<4sIQ", b"KPAK", 1, 16 + len(body)) + body + message_pack({"toc": toc, **layout})


def seeds(folder: Path) -> dict[str, list[bytes]]:
    device = "--offload-device-only"
    bundles = [compiled(folder, *flags) for flags in ([device], [device, "--offload-compress"], ["-c"])]
    objects = [compiled(folder, device, "--no-gpu-bundle-output", debug) for debug in ("-gline-tables-only", "-g0")]
    machine, text = objects[-1][48], section(folder, ".text")
    functions = [bytes([machine, 16]) + text[start:][:508] for start in range(0, len(text), 256)]
    # A target's one descriptor is named k.kd.
    note = section(folder, ".note")[NOTE_HEADER_BYTES:].replace(b"\xa8first.kd", b"\xa4k.kd")
    return {
        "bundle": bundles,
        "archive": list(archives(bundles[1])),
        "elf": objects,
        "metadata": [section(folder, ".rodata")[:DESCRIPTOR_BYTES] + note],
        "instruction": [*encodings(), *functions],
        "printf": [b"%-+8.3lld %#x %*.*f %c %p %%%n %s\0" + bytes(range(1, 72)) + b"text\0\0\0\0"],
        "cache": [b"\0"],
    }


def write_seeds() -> None:
    if all((WORK / "seeds" / target).exists() for target in TARGETS):
        return
    with tempfile.TemporaryDirectory(prefix="hipvk-fuzz-") as temporary:
        made = seeds(Path(temporary))
    for target, inputs in made.items():
        (WORK / "seeds" / target).mkdir(parents=True, exist_ok=True)
        for number, contents in enumerate(inputs):
            (WORK / "seeds" / target / str(number)).write_bytes(contents)


def build() -> None:
    """The readers forbid `unsafe`, so no sanitizer is needed, and stable Rust will do."""
    shutil.copy(ROOT / "Cargo.lock", PACKAGE)
    options = ["--sanitizer=none", "--release", "--debug-assertions", "--codegen-units=16"]
    command: Command = [
        CACHE / "cargo-fuzz" / "bin" / "cargo-fuzz",
        "build",
        "--fuzz-dir",
        PACKAGE,
        "--target-dir",
        WORK,
    ]
    with step("Building the fuzz targets"):
        run([*command, *options], cwd=ROOT)


def fuzz(target: str, seconds: int) -> bool:
    corpus, findings, log = WORK / "corpus" / target, WORK / "findings" / target, WORK / f"{target}.log"
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    limits = [*CAPS, f"-max_len={TARGETS[target]}", f"-max_total_time={seconds}", "-print_final_stats=1"]
    command: Command = [WORK / TRIPLE / "release" / target, *limits, f"-artifact_prefix={findings}/"]
    with tempfile.TemporaryDirectory(prefix="hipvk-fuzz-") as cache, log.open("w") as out:
        env = {**os.environ, "HIPVK_CACHE_DIR": cache}
        child = subprocess.Popen([*command, corpus, WORK / "seeds" / target], env=env, stderr=out)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    runs = re.findall(r"number_of_executed_units: (\d+)", log.read_text(errors="replace")) or ["0"]
    outcome = "no finding" if child.returncode == 0 else f"FAILED, see {log}"
    print(f"{target:12} {int(runs[-1]):13,} runs in {usage.ru_utime + usage.ru_stime:5.0f} s of CPU: {outcome}")
    return child.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"default: {' '.join(TARGETS)}")
    add("--seconds", type=positive, default=1200, help="how long each target runs (default: 1200)")
    add_jobs(parser)
    options = parser.parse_args()
    for name in options.targets:
        if name not in TARGETS:
            parser.error(f"no target is named {name}; choose from {', '.join(TARGETS)}")
    install.ensure("sdk", "cargo-fuzz")
    build()
    write_seeds()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda target: fuzz(target, options.seconds), options.targets or TARGETS))
    return 0 if all(passed) else 1
