"""Puts a whole kernel together. Each draws a few features and types, so that it is small and dense in those."""

from __future__ import annotations

from dataclasses import dataclass

from .dice import Dice
from .expressions import INTEGERS, TAMING, Variable, as_integer
from .layout import HEADER_BYTES, INPUT_WORDS, OWN_BYTES, ROW_BYTES, VARIABLES
from .statements import Place, Statements, declare, digest, indent

# The percentage of kernels that have each.
FEATURES = {
    "loops": 80,
    "switch": 25,
    "return": 40,
    "memory": 40,
    "array": 20,
    "lanes": 50,
    "lds": 35,
    "atomics": 22,
    "calls": 22,
    "indirect": 40,
    "recursion": 35,
    "pressure": 10,
}
SHAPES = (
    *((x, 1, 1) for x in (1, 7, 31, 32, 33, 63, 64, 64, 65, 96, 100, 128, 129, 192, 257)),
    *((8, 8, 1), (5, 7, 1), (33, 3, 1), (3, 5, 7), (1, 9, 9), (16, 2, 4)),
)
PARAMETERS = "const u32* in, u8* own, u32 tid, u32 depth, u64 x, f32 y"
IDENTITY = (Variable("tid", "u32", writable=False), Variable("lane", "u32", writable=False))


@dataclass(frozen=True)
class Kernel:
    seed: int
    shape: tuple[int, int, int]
    blocks: int
    source: str

    @property
    def threads(self) -> int:
        return self.shape[0] * self.shape[1] * self.shape[2]

    @property
    def launch(self) -> str:
        """As conformance/random/launch.h reads it."""
        return ":".join(map(str, (self.seed, *self.shape, self.blocks)))


def function(dice: Dice, types: tuple[str, ...], features: frozenset[str], name: str, callees: list[str]) -> list[str]:
    allowed = {"loops", "switch", "return", "memory", *(["lanes"] if name.startswith("voting") else [])}
    writer = Statements(dice, types, features & allowed, ("own",), budget=3, callees=tuple(callees))
    local = Variable("z", dice.pick(types))
    place = Place((*IDENTITY, Variable("x", "u64"), Variable("y", "f32"), local), depth=2, uniform=False)
    body = ["const u32 lane = LANE;", declare(local, "(x >> 7)"), *writer.block(place, 3)]
    if name.startswith("recursive"):
        # The rotation keeps the compiler from turning the recursion into a loop.
        body.append(f"if (depth) x ^= __builtin_rotateleft64({name}(in, own, tid, depth - 1, x + depth, y), 9);")
    return [f"CALLED u64 {name}({PARAMETERS}) {{", *indent([*body, f"return {digest(place.variables)};"]), "}"]


def functions(dice: Dice, types: tuple[str, ...], features: frozenset[str]) -> tuple[tuple[str, ...], list[str]]:
    if "calls" not in features:
        return (), []
    names = ["leaf", "recursive" if "recursion" in features else "caller"]
    lines = function(dice, types, features, names[0], []) + function(dice, types, features, names[1], names[:1])
    if "indirect" in features:
        lines.append(f"static DEVICE u64 (*const menu[])({PARAMETERS}) = {{{', '.join(names)}}};")
    if "lanes" in features:
        names.append("voting")
        lines += function(dice, types, features, names[-1], [])
    return tuple(names), lines


def pressure(dice: Dice, limited: bool) -> tuple[list[str], list[str]]:
    """Values that stay live through the body, and so are spilled: vector ones to scratch, scalar ones to lanes."""
    kind = dice.pick("vs")
    count = dice.between(36, 48) if limited else dice.between(100, 120)
    values = [f"tid * {2 * i + 3}" if kind == "v" else f"narrow + {i}" for i in range(count)]
    before = [f'u32 kept{i} = {value}; PIN("{kind}", kept{i});' for i, value in enumerate(values)]
    return before, [f"sum = (sum ^ kept{i}) + {i};" for i in range(count)]


def generate(seed: int) -> Kernel:
    dice = Dice(seed)
    features = frozenset(name for name, percent in FEATURES.items() if dice.chance(percent))
    types = ("u32", "u64", "bool", *(dice.pick([*INTEGERS, *TAMING, "f32"]) for _ in range(3)))
    shape, blocks = dice.pick(SHAPES), dice.between(1, 3)
    threads = shape[0] * shape[1] * shape[2]
    callees, outside = functions(dice, types, features)

    kinds = ["u32", "u64", "bool", *(dice.pick(types) for _ in range(dice.between(1, VARIABLES - 3)))]
    varying = [Variable(f"v{i}", kind) for i, kind in enumerate(kinds)]
    uniform = [Variable(f"s{i}", kind, uniform=True) for i, kind in enumerate(("u32", "u64", dice.pick(types)))]
    before = [
        f"const u32 tid = THREAD({shape[0]}, {shape[1]}), lane = LANE, id = BLOCK * {threads} + tid;",
        f"u8* const row = out + {HEADER_BYTES} + id * {ROW_BYTES};",
        f"u64* const result = (u64*)(row + {OWN_BYTES});",
    ]
    pairs = INPUT_WORDS // 2
    before += [declare(v, f"((u64*)in)[(id + {dice.below(pairs)}) % {pairs}]") for v in varying]
    sources = ("(narrow + BLOCK)", "wide", f"((u64*)in)[BLOCK + {dice.below(pairs - blocks)}]")
    before += [declare(v, bits) for v, bits in zip(uniform, sources, strict=True)]
    after = [f"result[{i}] = {as_integer(v.name, v.type)};" for i, v in enumerate(varying)]
    after.append(f"u64 sum = {digest(tuple(uniform))};")

    regions = ["row"]
    if features & {"memory", "calls"}:
        if dice.chance(60):
            regions.append("mine")
            before.append(f"alignas(16) u8 mine[{OWN_BYTES}];")
        if dice.chance(50):
            regions.append("slot")
            before += [f"SHARED u32x4 slots[{threads}][{OWN_BYTES // 16}];", "u8* const slot = (u8*)slots[tid];"]
    for region in regions[1:]:
        before.append(f"__builtin_memcpy({region}, row, {OWN_BYTES});")
        after += [f"sum = sum * 5 + fold(((u32x4*){region})[{i}]);" for i in range(OWN_BYTES // 16)]
    array = (dice.pick(INTEGERS), dice.pick([3, 4, 8, 13, 16, 40])) if "array" in features else None
    if array:
        each = f"for (u32 i = 0; i < {array[1]}; i++)"
        before += [f"{array[0]} array[{array[1]}];", "#pragma nounroll" * (array[1] > 8), f"{each} array[i] = v0 + i;"]
        after += ["#pragma nounroll" * (array[1] > 8), f"{each} sum = sum * 3 + array[i];"]
    if "lds" in features:
        before += [f"SHARED {dice.pick(['u8', 'u16', 'u32', 'u32', 'u64'])} table[{threads}];", "table[tid] = v1;"]
        if "atomics" in features:
            before.append("alignas(8) SHARED u32 cells[16];")
            before.append(f"for (u32 i = tid; i < 16; i += {threads}) cells[i] = i * 0x13579bdf;")
            after += ["BARRIER;", "sum += cells[tid % 16];"]
        before.append("BARRIER;")
    limit = ""
    if "pressure" in features:
        # A low limit on registers spills as much with far less code, but the calling convention needs them all.
        limit = "" if callees else "REGISTERS(40, 48) "
        start, end = pressure(dice, bool(limit))
        before, after = before + start, after + end

    writer = Statements(dice, types, features, tuple(regions), dice.between(10, 22), True, threads, array, callees)
    body = writer.block(Place((*IDENTITY, *varying, *uniform)), writer.budget)
    restrict = " __restrict__" * dice.chance(60)
    lines = [
        f"// Seed {seed}: {blocks} blocks of {shape}; {', '.join(sorted(features))}",
        f"namespace seed{seed} {{",
        *outside,
        f"KERNEL {limit}void kernel{seed}(const u32*{restrict} in, u8*{restrict} out, u32 narrow, u64 wide) {{",
        *indent([*filter(None, before + body + after), f"result[{VARIABLES}] = sum;"]),
        "}",
        "}",
    ]
    return Kernel(seed, shape, blocks, "\n".join(lines) + "\n")
