"""The conformance runner must fail what is wrong. Small scripts stand in for HIP programs."""

from __future__ import annotations

import contextlib
import io
import re
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from devtools import conformance, outcomes, passes, programs, runtime, together
from devtools.cases import Case, Result, Runner, Verdict
from devtools.console import ToolError
from devtools.paths import ROOT

VALID_MODULE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpReturn
OpFunctionEnd
"""

PRELUDE = f"""#!{sys.executable}
import ctypes, os, subprocess, sys, time

def dump(text):
    output = os.environ["HIPVK_DUMP"] + "/kernel.spv"
    subprocess.run(["spirv-as", "--target-env", "vulkan1.2", "-o", output, "-"], input=text.encode(), check=True)

def use_vulkan(wrongly=False):
    vulkan = ctypes.CDLL("libvulkan.so.1")
    info, instance, device = (ctypes.c_uint64 * 8)(1), ctypes.c_void_p(), ctypes.c_void_p()
    assert vulkan.vkCreateInstance(info, None, ctypes.byref(instance)) == 0
    assert vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(ctypes.c_uint32(1)), ctypes.byref(device)) == 0
    if wrongly:
        # A Vulkan 1.1 function on a 1.0 instance.
        vulkan.vkGetPhysicalDeviceFeatures2(device, (ctypes.c_uint64 * 64)())
    os._exit(0)
"""


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()
        for name in ("PROGRAMS", "CONFORMANCE"):
            patch = mock.patch.object(programs, name, self.folder)
            patch.start()
            self.addCleanup(patch.stop)


class Verdicts(Scratch):
    def run_case(self, body: str, timeout: float = 60) -> Result:
        (self.folder / "fake.hip").touch()
        program = programs.Program("fake", self.folder / "fake.hip")
        program.path.parent.mkdir()
        program.path.write_text(PRELUDE + body)
        program.path.chmod(0o755)
        env = runtime.base_environment(gpu=False)
        env.pop("HIPVK_DUMP", None)
        return Runner(env, self.folder, timeout, validate=True).run(Case(program, "case"))

    def assert_fails(self, result: Result, reason: str) -> None:
        self.assertEqual(result.verdict, Verdict.FAILED)
        self.assertIn(reason, result.reason, result.output)

    def test_clean_run_passes(self) -> None:
        result = self.run_case(f"dump({VALID_MODULE!r}); use_vulkan()")
        self.assertEqual((result.verdict, result.modules), (Verdict.PASSED, 1), result)

    def test_77_skips(self) -> None:
        self.assertEqual(self.run_case("sys.exit(77)").verdict, Verdict.SKIPPED)

    def test_failure_keeps_its_output(self) -> None:
        result = self.run_case("sys.exit('got 3, wanted 4')")
        self.assert_fails(result, "exit status 1")
        self.assertIn("got 3, wanted 4", result.output)

    def test_crash_fails(self) -> None:
        self.assert_fails(self.run_case("os.kill(os.getpid(), 9)"), "signal 9")

    def test_hang_fails(self) -> None:
        self.assert_fails(self.run_case("time.sleep(600)", timeout=0.2), "timed out")

    def test_a_case_that_needs_quiet_runs_last(self) -> None:
        (self.folder / "fake.hip").write_text("// no-parallel: :watcher")
        program = programs.Program("fake", self.folder / "fake.hip")
        runner = mock.Mock(run=lambda case: Result(case.name, Verdict.PASSED))
        cases = [Case(program, name) for name in ("watcher", "first", "second")]
        with contextlib.redirect_stdout(io.StringIO()):
            results = conformance.run_cases(runner, cases, 4, False, [])
        self.assertEqual([each.title for each in results][2:], ["watcher"])

    def test_invalid_module_fails(self) -> None:
        self.assert_fails(self.run_case(f"dump({VALID_MODULE.replace('OpReturn', '')!r}); use_vulkan()"), "SPIR-V")

    def test_layer_message_fails(self) -> None:
        self.assert_fails(self.run_case("use_vulkan(wrongly=True)"), "layer spoke")

    def test_kernel_without_the_layer_fails(self) -> None:
        self.assert_fails(self.run_case(f"dump({VALID_MODULE!r})"), "not loaded")

    def test_summary_counts_and_sets_the_status(self) -> None:
        verdicts = [Verdict.PASSED, Verdict.PASSED, Verdict.FAILED]
        with contextlib.redirect_stdout(io.StringIO()) as output:
            status = conformance.summarise([Result("case", verdict) for verdict in verdicts], validated=False)
        self.assertEqual((status, output.getvalue().splitlines()[-1]), (1, "2 passed, 1 failed, 0 skipped"))


class Together(Scratch):
    PROGRAM = """
names = sys.argv[1:]
print(*names, os.environ.get("HIPVK_SKIP_PASSES"), file=open(sys.argv[0] + ".log", "a"), flush=True)
for at, name in enumerate(names):
    if status := {"fails": 1, "skips": 77, "needs_to_be_first": at, "fails_once": len(names) - 1}.get(name):
        print(name, "went wrong")
        sys.exit(status)
    print("hipvk: lock order broken" * (name == "misorders"))
    print("passed in turn:", name)
sys.exit("spoils_the_exit" in names)
"""

    def run_cases(self, *names: str) -> tuple[list[Result], list[str]]:
        """Also gives the arguments of each process."""
        (self.folder / "fake.hip").touch()
        program = programs.Program("fake", self.folder / "fake.hip")
        program.path.parent.mkdir()
        program.path.write_text(PRELUDE + self.PROGRAM)
        program.path.chmod(0o755)
        cases = [Case(program, name, skipped_passes="all") for name in names]
        results = list(together.run(Runner({}, self.folder, 60, validate=False), cases))
        self.assertEqual([each.title for each in results], [each.title for each in cases])
        return results, program.path.with_suffix(".log").read_text().splitlines()

    def test_cases_that_pass_share_a_process(self) -> None:
        results, processes = self.run_cases("a", "b", "c")
        self.assertEqual(({each.verdict for each in results}, processes), ({Verdict.PASSED}, ["a b c all"]))

    def test_the_rest_run_after_a_failure_and_a_skip(self) -> None:
        results, processes = self.run_cases("a", "fails", "skips", "b", "c")
        self.assertEqual([each.verdict.value for each in results], ["passed", "failed", "skipped", "passed", "passed"])
        self.assertEqual(processes[-1], "b c all")

    def test_a_bad_exit_is_traced_to_its_case(self) -> None:
        results, _ = self.run_cases("a", "spoils_the_exit", "b")
        self.assertEqual([each.verdict.value for each in results], ["passed", "failed", "passed"])

    def test_locks_out_of_order_fail(self) -> None:
        results, _ = self.run_cases("a", "misorders")
        self.assertEqual((results[-1].verdict, results[-1].reason), (Verdict.FAILED, together.OUT_OF_ORDER))

    def test_passing_only_alone_is_told(self) -> None:
        [_, result], _ = self.run_cases("a", "needs_to_be_first")
        self.assertEqual((result.verdict, result.reason), (Verdict.PASSED, "alone; together, exit status 1"))
        self.assertIn("needs_to_be_first went wrong", result.output)

    def test_a_repeat_does_not_excuse_the_first_case(self) -> None:
        [result, after], _ = self.run_cases("fails_once", "a")
        self.assertEqual((result.verdict, after.verdict), (Verdict.FAILED, Verdict.PASSED))
        self.assertIn("fails_once went wrong", result.output)

    def test_settings_do_not_share_a_process(self) -> None:
        program = programs.Program("fake", self.folder / "fake.hip")
        a, b, c = Case(program, "a"), Case(program, "b", skipped_passes="all"), Case(program, "c")
        self.assertEqual(together.groups([a, b, c]), [[a, c], [b]])


class Passes(unittest.TestCase):
    def test_each_is_every_optional_pass_of_the_translator(self) -> None:
        listed = (ROOT / "src/translate/pipeline.rs").read_text().split("const OPTIONAL")[1].split("];")[0]
        self.assertEqual(passes.lists(["each"]), re.findall(r'"(\w+)"', listed))

    def test_an_unknown_pass_is_refused(self) -> None:
        self.assertRaisesRegex(ToolError, "'simplify'", passes.lists, ["fold_known,simplify"])


class Outcomes(Scratch):
    RESULTS = (
        Result("a:good", Verdict.PASSED, seconds=0.5),
        Result("a:bad [LD_PRELOAD]", Verdict.FAILED, "exit status 1", "got <3>\0"),
        Result("b:bad", Verdict.FAILED, "timed out"),
    )

    def test_only_listed_failures_are_expected(self) -> None:
        (self.folder / "list").write_text("# known\n\na:b*  # why\n")
        patterns = outcomes.read_list(self.folder / "list")
        results = [outcomes.expect(result, patterns) for result in self.RESULTS]
        self.assertEqual([each.verdict for each in results], [Verdict.PASSED, Verdict.EXPECTED, Verdict.FAILED])
        self.assertEqual([each.title for each in outcomes.surprises(results, ["a:*", "a:good", "c:*"])], ["a:good"])

    def test_junit_parses_and_counts(self) -> None:
        outcomes.write_junit(self.folder / "new" / "report.xml", self.RESULTS)
        root = ElementTree.parse(self.folder / "new" / "report.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("failures"), len(root)), ("3", "2", 2))
        self.assertEqual(root.findtext("testsuite[@name='a']/testcase/failure"), "got <3>\ufffd")

    def test_coverage_names_what_was_not_called(self) -> None:
        calls = self.folder / "calls"
        everything = [line.split()[-1] for line in outcomes.coverage(calls).output.splitlines()]
        self.assertGreater(len(everything), 300)
        calls.write_text("\n".join(name for name in everything if name != "hipMemcpy_spt"))
        result = outcomes.coverage(calls)
        self.assertEqual((result.verdict, result.output), (Verdict.FAILED, "no case calls hipMemcpy_spt\n"))
        calls.write_text("\n".join(everything))
        self.assertEqual(outcomes.coverage(calls).verdict, Verdict.PASSED)


class Builds(Scratch):
    def source(self, name: str, text: str) -> Path:
        path = self.folder / "cases" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def test_variants_and_modules(self) -> None:
        self.source("a.hip", "// variants: -O2 | -O3 --offload-arch=gfx1031\n// module: k.module.hip\n")
        module = self.source("k.module.hip", "")
        self.assertEqual(
            [(each.name, each.flags, each.module) for each in programs.discover("cases", ["gfx1100"])],
            [
                ("a@O2", ("-O2", "--offload-arch=gfx1100"), module),
                ("a@O3,offload-arch=gfx1031", ("-O3", "--offload-arch=gfx1031"), module),
            ],
        )

    def test_key_follows_nested_headers(self) -> None:
        [program] = programs.variants(self.source("kernel/a.hip", '#include "check.h"\n'))
        self.source("check.h", '#include "inner.h"\n')
        keys = []
        for text in ("one", "two", "one"):
            self.source("inner.h", text)
            keys.append(programs.cache_key(program, []))
        self.assertNotEqual(keys[0], keys[1])
        self.assertEqual(keys[0], keys[2])
