"""Tests how scripts/suites blames, counts and packs, with a mock of a GoogleTest program."""

import struct
import sys
import tempfile
import unittest
from pathlib import Path

from devtools import translations
from devtools.suites import command, report, travel
from devtools.suites.catalog import LOADER, SUITES, Outcome
from devtools.suites.execute import Launcher

# Takes the loader's place. The first folder of the library path tells which runtime it is on.
MOCK = """
import os, sys, time
idle = sys.argv[2].startswith("idle")
for name in sys.argv[-1].partition("=")[2].split(":"):
    if name == "a.crashes":
        os.abort()
    if name == "a.hangs" and not idle:
        time.sleep(60)
    if name == "a.leaves":
        sys.exit(0)
    passes = name == "a.vacuous" or (name != "a.wrong" and not idle)
    print("[       OK ]" if passes else "[  FAILED  ]", name, "(0 ms)")
"""


class Suites(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.tree = Path(folder.name)

    def test_each_case_gets_its_own_verdict(self) -> None:
        loader = self.tree / LOADER
        loader.parent.mkdir(parents=True)
        loader.write_text(f"#!{sys.executable}{MOCK}")
        loader.chmod(0o755)
        tested, idle = (Launcher(SUITES["rocprim"], self.tree, self.tree, Path(on), {}, 3) for on in ("hipvk", "idle"))
        names = [f"a.{name}" for name in ("first", "crashes", "wrong", "hangs", "vacuous", "leaves", "last")]
        trials = command.try_batch((Path("p"), names), tested, idle)
        self.assertEqual(
            {trial.title: trial.cause for trial in trials if trial.failed},
            {
                "p:a.crashes": "killed by SIGABRT",
                "p:a.wrong": "wrong result",
                "p:a.hangs": "timed out after 3 s",
                "p:a.leaves": "exit status 0 with no verdict",
            },
        )
        self.assertIn("mock: 2 of 6 counted cases passed", report.summarise("mock", trials, 7, 7))

    def test_ggml_verdicts(self) -> None:
        lines = {
            "  ADD(n=1): OK": Outcome.PASSED,
            "[ADD] ERR = 1.0 > 0.1   ADD(n=1): FAIL": Outcome.FAILED,
            "  ADD(n=1): not supported [ROCm0]": Outcome.SKIPPED,
            "BLAS stand-in: hipblasSgemm was called": Outcome.BLAS,
            "  ADD(n=10): OK": None,
        }
        self.assertEqual({line: SUITES["ggml"].read_line(line, "ADD(n=1)") for line in lines}, lines)

    def test_packing_blanks_only_other_targets(self) -> None:
        def program(other: bytes) -> bytes:
            table = travel.MAGIC + struct.pack("<Q", 2)
            for offset, name in ((128, b"hip--gfx1030"), (192, b"hip--gfx1100")):
                table += struct.pack("<QQQ", offset, 64, len(name)) + name
            return b"host" + table.ljust(128, b"\0") + b"\x7fELF".ljust(64, b"\0") + other * 64 + b"more"

        source, copy = self.tree / "source", self.tree / "copy"
        source.write_bytes(program(b"x"))
        travel.copy_with_holes(source, copy, "gfx1030")
        self.assertEqual(copy.read_bytes(), program(b"\0"))

    def test_translation_failures_fall_together(self) -> None:
        tally = translations.Tally("mock")
        tally.read("ok gfx1030 a: 4 bytes to 8 in 2500.0 ms")
        tally.read("FAILED gfx1030 b: v_mov_b32 v1, s2 at 0x10")
        tally.read("FAILED gfx1030 c: v_mov_b32 v7, s9 at 0x2c")
        self.assertEqual((tally.valid, tally.slow), (1, [(2.5, "a")]))
        self.assertEqual(tally.failures, {"v_mov_b32 N, N at N": ["b", "c"]})
