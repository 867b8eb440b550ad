import unittest

from devtools import miscompiles

READ = "\tv_readlane_b32 s4, v0, 7\n"
RELOAD = "\tbuffer_load_dword v1, off, s[0:3], s33 offset:8\n"
RESTORE = "\ts_or_b32 exec_lo, exec_lo, s4\n"


class Miscompiles(unittest.TestCase):
    def test_only_a_reload_before_the_restore_counts(self) -> None:
        right = "0000000000001000 <kernel7>:\n" + READ + RESTORE + RELOAD
        wrong = "0000000000002000 <_ZN6seed124stepEv>:\n0000000000002010 <L3>:\n" + READ + RELOAD + RESTORE
        self.assertEqual(miscompiles.find(right + wrong.replace("_ZN6seed124stepEv", "kernel12")), {12})
        self.assertEqual(miscompiles.find(right + wrong), {12})
