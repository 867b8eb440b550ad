"""The oracle of the random kernels must give known answers, and refuse kernels that have no one answer."""

from __future__ import annotations

import struct
import tempfile
import unittest
from pathlib import Path

from devtools import batches, programs, random_kernels
from devtools.console import ToolError
from devtools.generator.kernels import Kernel, generate
from devtools.generator.layout import HEADER_BYTES, OWN_BYTES, ROW_BYTES

THREADS = 40


def on_host(body: str, wave: int = 32) -> list[int]:
    """Each thread's final `v`."""
    source = f"""KERNEL void kernel0(const u32* in, u8* out, u32 narrow, u64 wide) {{
        const u32 tid = THREAD({THREADS}, 1);
        u64& v = *(u64*)(out + {HEADER_BYTES} + tid * {ROW_BYTES});
        v = 0;
        {body}
    }}"""
    programs.require([batches.ORACLE])
    with tempfile.TemporaryDirectory() as temporary:
        kernel, folder = Kernel(0, (THREADS, 1, 1), 1, source), Path(temporary)
        batches.build(batches.Batch(batches.Target("gfx1030", wave, 1), (kernel,), folder / "code", folder / "host"))
        output = (folder / "host" / "0.out").read_bytes()
    return [struct.unpack_from("<Q", output, HEADER_BYTES + ROW_BYTES * thread)[0] for thread in range(THREADS)]


class RandomKernels(unittest.TestCase):
    def test_lanes_meet_turn_by_turn_and_after_the_loop(self) -> None:
        body = """{ SCOPE; for (u32 i = 0; i < 2; i++) { TURN; if (tid % 2 == i) v = BALLOT(true); } }
            v += BALLOT(tid == 0) << 63;"""
        evens = 0x5555555555
        self.assertEqual(on_host(body, wave=64), [2**63 + (evens << thread % 2) for thread in range(THREADS)])

    def test_a_barrier_ignores_threads_that_returned(self) -> None:
        body = """SHARED u32 table[40]; table[tid] = tid + 1; if (tid >= 32) return;
            BARRIER; v = SHUFFLE(table[tid + 8], tid ^ 1);"""
        self.assertEqual(on_host(body), [(thread ^ 1) + 9 for thread in range(32)] + [0] * 8)

    def test_races_and_undefined_behaviour_are_refused(self) -> None:
        with self.assertRaisesRegex(ToolError, "has a race"):
            on_host("*(u32*)out = tid;")
        with self.assertRaisesRegex(ToolError, "oracle.* exited with -"):
            on_host("v = 1u << tid;")

    def test_a_wrong_bit_is_located(self) -> None:
        kernel = generate(0)
        expected = bytes(HEADER_BYTES + 2 * ROW_BYTES)
        actual = bytearray(expected)
        actual[HEADER_BYTES + OWN_BYTES + 12] = 1
        report = random_kernels.difference(kernel, bytes(actual), expected)
        self.assertEqual(report, "1 words differ\nblock 0 thread 0 result[1] high is 0x00000001, not 0x00000000")
        self.assertIsNone(random_kernels.difference(kernel, expected, expected))
