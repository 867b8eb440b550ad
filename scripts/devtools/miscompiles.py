"""Finds the random kernels that clang 19 itself gets wrong, so that they are not held against hipvk.

Some were found by reading the machine code of a mismatch, and are listed by seed. One kind is searched for.
At -O0 clang can reload a spilled vector register just before the instruction that restores EXEC, not after it. The
lanes that rejoin there then use whatever the register held, on AMD's hardware too.
"""

from __future__ import annotations

import re

# Wrong from -O1 on. A change to the generator gives these seeds other kernels.
WHEN_OPTIMISED = {
    149: "divides an unsigned 0xfff80000 by the float method, which holds only 24 bits",
    491: "takes the borrow of a scalar subtraction from VCC, which nothing has set",
    855: "has the fault of 491",
}
FUNCTION = re.compile(r"^[0-9a-f]+ <(?!L\d+>)(\w+)", re.MULTILINE)
EARLY_RELOAD = re.compile(
    r"^\s*v_readlane_b32 s(\d+),.*\n"
    r"(?:\s*(?:v_readlane_b32|s_wait|s_delay_alu).*\n)*"
    r"\s*(?:buffer|scratch)_load.*\n"
    r"(?:\s*(?:buffer_load|scratch_load|s_wait|s_delay_alu).*\n)*"
    r"\s*s_or_b(?:32|64) exec(?:_lo)?, exec(?:_lo)?, s\[?\1\b",
    re.MULTILINE,
)


def seed_of(symbol: str) -> int | None:
    """A kernel is `kernel7`, and the functions that it calls are in the namespace `seed7`."""
    if found := re.fullmatch(r"kernel(\d+)", symbol):
        return int(found[1])
    found = re.search(r"(\d+)seed(\d+)", symbol)
    return int(found[2][: int(found[1]) - len("seed")]) if found else None


def find(disassembly: str) -> set[int]:
    """The seeds whose functions have that fault, in llvm-objdump's text."""
    parts = FUNCTION.split(disassembly)
    seeds = [
        seed_of(symbol) for symbol, code in zip(parts[1::2], parts[2::2], strict=True) if EARLY_RELOAD.search(code)
    ]
    return {seed for seed in seeds if seed is not None}
