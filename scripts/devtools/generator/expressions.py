"""Expressions with no side effects and no undefined behaviour.

Integers wrap through unsigned types. A float is "tame" if its exponent was forced into a narrow range. Variables are
tame, and at most two operations (one for f16) lie between tamings, so nothing reaches a denormal, an infinity or NaN.
"""

from __future__ import annotations

from dataclasses import dataclass

from .dice import Dice
from .layout import INPUT_WORDS

INTEGERS = ("u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64")
# The bits that taming keeps, and the two exponents that it may set: just below 2, or from 2 up.
TAMING = {
    "f16": (0x8FFF, (0x3000, 0x4000)),
    "f32": (0x83FFFFFF, (0x3C000000, 0x40000000)),
    "f64": (0x807FFFFFFFFFFFFF, (0x3F80000000000000, 0x4000000000000000)),
}
SUFFIX = {"f16": "f16", "f32": "f", "f64": ""}
COMPARISONS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    # The same in every thread of the block.
    uniform: bool = False
    writable: bool = True


def width(kind: str) -> int:
    return int(kind[1:])


def wrapping(kind: str) -> str:
    return "u64" if width(kind) == 64 else "u32"


def as_integer(text: str, kind: str) -> str:
    return f"BITS(u{width(kind)}, {text})" if kind in TAMING else text


@dataclass(frozen=True)
class Expressions:
    dice: Dice
    # The kernel's types, with repeats as weights.
    types: tuple[str, ...]
    variables: tuple[Variable, ...]

    def any(self, kind: str, depth: int) -> str:
        if kind == "bool":
            return self.condition(depth)
        return self.tame(kind, depth) if kind in TAMING else self.integer(kind, depth)

    def integer_type(self) -> str:
        return self.dice.pick([kind for kind in self.types if kind in INTEGERS])

    def variable(self, kind: str) -> Variable:
        alike = [each for each in self.variables if each.type == kind]
        return self.dice.pick(alike if alike and self.dice.chance(65) else self.variables)

    def constant(self, kind: str) -> str:
        dice, bits = self.dice, width(kind)
        power = 1 << dice.below(bits)
        value = dice.pick([dice.between(1, 64), -dice.between(1, 16), power, power - 1, -power, dice.below(2**bits)])
        return f"{kind}({value % 2**bits:#x})"

    def leaf(self, kind: str) -> str:
        variable = self.variable(kind)
        text = as_integer(variable.name, variable.type)
        return text if variable.type == kind else f"{kind}({text})"

    def operand(self, kind: str, depth: int) -> str:
        return self.constant(kind) if self.dice.chance(25) else self.integer(kind, self.dice.below(depth + 1))

    def index(self, count: int) -> str:
        return f"{self.integer('u32', self.dice.below(2))} % {count}"

    def integer(self, kind: str, depth: int) -> str:
        if depth <= 0:
            return self.leaf(kind)
        dice, bits, wide = self.dice, width(kind), wrapping(kind)
        a, b = self.integer(kind, depth - 1), self.operand(kind, depth - 1)
        floats = [each for each in self.types if each in TAMING]
        forms = [(10, "wrap"), (4, "logic"), (4, "shift"), (4, "select"), (3, "convert"), (3, "carry"), (2, "load")]
        forms += [(2, "limit"), (2, "bits"), (2, "product"), (1, "divide"), (1, "packed"), (4 * bool(floats), "float")]
        match dice.weighted(forms):
            case "wrap":
                text = f"{wide}({a}) {dice.pick('+++--*')} {wide}({b})"
            case "logic":
                text = f"{a} {dice.pick(['^', '^', '&', '|', '& ~', '^ ~'])} {b}"
            case "shift":
                count = f"({b} & {bits - 1})" if dice.chance(40) else str(dice.between(1, bits - 1))
                rotated = f"__builtin_rotateleft{bits}({a}, {count})"
                text = dice.pick([f"{wide}({a}) << {count}", f"{a} >> {count}", f"{a} >> {count}", rotated])
            case "select":
                text = f"{self.condition(depth - 1)} ? {a} : {b}"
            case "convert":
                text = self.integer(self.integer_type(), depth)
            case "carry":
                text = self.carry(kind, a, b)
            case "load":
                text = f"{wide}({a}) + (({kind}*)in)[{self.index(INPUT_WORDS // 2)}]"
            case "limit":
                saturating = ["__builtin_elementwise_add_sat", "__builtin_elementwise_sub_sat"]
                text = f"{dice.pick(['MIN', 'MAX', *saturating])}({a}, {b})"
            case "bits":
                counts = [f"__builtin_{name}g(u{bits}({a}), {bits})" for name in ("clz", "ctz")]
                counts += [f"__builtin_popcountg(u{bits}({a}))", f"__builtin_bitreverse{bits}({a})"]
                text = f"{wide}({b}) + {dice.pick([*counts, f'__builtin_bswap{max(bits, 16)}({a})'])}"
            case "product":
                half = f"{kind[0]}32"
                full = f"u64({kind[0]}64({half}({a})) * {kind[0]}64({half}({b})))"
                short = f"u32({a} & 0xffffff) * u32({b} & 0xffffff)"
                high = f"u128(u64({a})) * u64({b}) >> 64" if bits == 64 else f"{full} >> 32"
                text = dice.pick([f"{full} + {self.leaf('u64')}", short, high])
            case "divide":
                # Positive, so that neither zero nor the least value over -1 can arise.
                divisor = f"{kind}(({b} & {2 ** dice.between(3, bits - 1) - 1:#x}) | 1)"
                text = f"{a} {dice.pick('/%')} {divisor if dice.chance(40) else dice.between(3, 127)}"
            case "packed":
                vector = dice.pick(["u16x2", "i16x2", "u8x4"])
                x, y = (f"BITS({vector}, u32({each}))" for each in (a, b))
                wrapped = [] if vector == "i16x2" else [f"{x} {sign} {y}" for sign in "+-*"]
                swapped = y + (".yxwz" if vector == "u8x4" else ".yx")
                text = f"BITS(u32, {dice.pick([f'MIN({x}, {y})', f'MAX({x}, {swapped})', *wrapped])})"
            case _:
                text = self.from_float(dice.pick(floats), a, depth)
        return f"{kind}({text})"

    def carry(self, kind: str, a: str, b: str) -> str:
        """Carry chains, and near misses that must not be rebuilt into one 64-bit operation."""
        wide, x, y = wrapping(kind), self.leaf("u32"), self.leaf("u32")
        sign, test = self.dice.pick([("+", "carries"), ("-", "borrows")])
        high = f"u32({a}) {sign} u32({b}) {sign} {test}({x}, {y})"
        return self.dice.pick(
            [
                f"{wide}({a}) {sign} {wide}({b}) {sign} {test}({x}, {y})",
                f"{wide}({a}) {sign} {self.condition(0)}",
                f"u64({high}) << 32 | ({x} {sign} {self.dice.pick([y, self.leaf('u32')])})",
                f"(u64({a}) {sign} (u64({x}) << 32 | {y})) >> {self.dice.pick([0, 1, 31, 32])}",
                f"((u128({x}) << 64 | u64({a})) {sign} u64({b})) >> {self.dice.pick([32, 48, 64])}",
            ]
        )

    def from_float(self, kind: str, integer: str, depth: int) -> str:
        match self.dice.below(4):
            case 0:
                target, scale = self.dice.pick([("i16", 4), ("i32", 20), ("u32", 22), ("i64", 50), ("u64", 54)])
                value = f"{'f64' if kind == 'f64' else 'f32'}({self.tame(kind, depth - 1)}) * 0x1p{scale}f"
                return f"{target}({f'__builtin_elementwise_abs({value})' if target[0] == 'u' else value})"
            case 1 if kind != "f16":
                return as_integer(f"{kind}({integer})", kind)
            case _:
                return as_integer(self.arithmetic(kind, depth), kind)

    def tame(self, kind: str, depth: int) -> str:
        dice = self.dice
        if depth > 0:
            bits = as_integer(self.arithmetic(kind, depth), kind)
        elif (variable := self.variable(kind)).type == kind:
            return variable.name
        elif dice.chance(25):
            return f"{kind}({dice.pick([0.5, 1.0, -1.0, 2.0, -4.0, 0.375, 3.140625, -17.25])})"
        elif variable.type in TAMING:
            # By way of f32, as f64 to f16 may round once or twice.
            bits = as_integer(f"{kind}(f32({variable.name}))", kind)
        else:
            bits = variable.name
        keep, exponents = TAMING[kind]
        return f"BITS({kind}, u{width(kind)}(({bits} & {keep:#x}) | {dice.pick(exponents):#x}))"

    def arithmetic(self, kind: str, depth: int, nested: bool = False) -> str:
        dice = self.dice

        def operand() -> str:
            if depth > 1 and kind != "f16" and not nested and dice.chance(60):
                return self.arithmetic(kind, depth - 1, nested=True)
            return dice.pick(["{}", "{}", "{}", "(-{})", "__builtin_elementwise_abs({})"]).format(tame())

        def tame() -> str:
            return self.tame(kind, dice.below(depth))

        # AMD's f16 division and square root are not correctly rounded, and the host has no fused f16 operation.
        exact = int(kind != "f16")
        forms = [(8, "plain"), (2, "limit"), (2, "round"), (1, "select"), (3 * exact, "fma"), (exact, "slow")]
        match dice.weighted(forms):
            case "plain":
                text = f"{operand()} {dice.pick('+-*')} {operand()}"
            case "limit":
                # Tame values are never zero, whose sign these leave open.
                text = f"__builtin_{dice.pick(['fmin', 'fmax'])}{SUFFIX[kind]}({tame()}, {tame()})"
            case "round":
                text = f"__builtin_elementwise_{dice.pick(['floor', 'ceil', 'trunc', 'rint'])}({operand()})"
            case "select":
                text = f"{self.condition(0)} ? {operand()} : {operand()}"
            case "fma":
                text = f"__builtin_fma{SUFFIX[kind]}({operand()}, {operand()}, {operand()})"
            case _:
                root = f"__builtin_sqrt{SUFFIX[kind]}(__builtin_elementwise_abs({tame()}))"
                text = dice.pick([f"{operand()} / {tame()}", root])
        return f"{kind}({text})"

    def condition(self, depth: int) -> str:
        dice = self.dice
        if depth > 0 and dice.chance(40):
            joint = dice.pick(["&&", "||", "&", "|", "!=", "=="])
            return f"bool({self.condition(depth - 1)} {joint} {self.condition(depth - 1)})"
        variable = self.variable(dice.pick(self.types))
        name, kind = variable.name, variable.type
        if kind == "bool":
            return dice.pick([name, f"(!{name})"])
        if kind in TAMING:
            return f"({name} {dice.pick(COMPARISONS)} {self.tame(kind, 0)})"
        if name in ("tid", "lane"):
            # Edges in and between waves, so that whole waves skip a branch.
            return f"({name} {dice.pick(COMPARISONS)} {dice.pick([1, 8, 16, 31, 32, 33, 64, dice.below(64)])})"
        value = self.integer(kind, depth) if dice.chance(40) else name
        other = self.leaf(kind)
        other = f"{kind}({name} >> 1 ^ {wrapping(kind)}({name}) << 3)" if other == name else other
        match dice.below(6):
            case 0 | 1:
                return f"(({value} & {dice.pick([1, 1, 2, 3, 4, 6])}) {dice.pick(['==', '!='])} 0)"
            case 2:
                return f"{dice.pick(['carries', 'borrows'])}({value}, {other})"
            case 3:
                return f"({value} {dice.pick(COMPARISONS)} {kind}({dice.below(2 ** width(kind)):#x}))"
            case _:
                return f"({value} {dice.pick(COMPARISONS)} {other})"
