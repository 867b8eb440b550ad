"""Statements: control flow, memory, cross-lane operations and calls. Each method returns lines of C++.

There are no races: a thread writes only its own memory, except for atomics that commute and for `table`, which is
written between two barriers. The oracle tells cross-lane operations apart by line, so a line holds one at most.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .dice import Dice
from .expressions import INTEGERS, TAMING, Expressions, Variable, as_integer, width, wrapping
from .layout import INPUT_WORDS, OWN_BYTES, VARIABLES

MAX_DEPTH = 4
MAX_LOOPS = 3
# Type, byte offset and operation. A cell sees one operation only, so the order does not matter.
CELLS = (
    ("u32", 4, "fetch_add"),
    ("u32", 8, "fetch_xor"),
    ("i32", 12, "fetch_min"),
    ("u32", 16, "fetch_max"),
    ("u32", 20, "fetch_sub"),
    ("u32", 24, "fetch_or"),
    ("u32", 28, "fetch_and"),
    ("u64", 32, "fetch_add"),
    ("i64", 40, "fetch_max"),
    ("u64", 48, "fetch_xor"),
    ("u8", 57, "fetch_add"),
    ("u16", 58, "fetch_add"),
)


@dataclass(frozen=True)
class Place:
    """What may be done at a point in a function."""

    variables: tuple[Variable, ...]
    depth: int = 0
    loops: int = 0
    # Every thread of the block that has not returned gets here, so a barrier may stand here.
    uniform: bool = True
    # Cross-lane operations may stand here.
    lanes: bool = True
    # The innermost loop may be left or continued by some threads and not others.
    divergent_jumps: bool = False
    # The lanes that took the enclosing branches inside loops. LLVM may move a branch out of its loop, where lanes
    # from different turns meet, so results there count only these lanes.
    mask: str = ""
    may_break: bool = False


def indent(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


@dataclass
class Statements:
    dice: Dice
    types: tuple[str, ...]
    features: frozenset[str]
    # Pointers to OWN_BYTES that only this thread uses.
    regions: tuple[str, ...]
    budget: int
    in_kernel: bool = False
    threads: int = 0
    array: tuple[str, int] | None = None
    callees: tuple[str, ...] = ()
    numbers: Iterator[int] = field(default_factory=itertools.count)

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def values(self, place: Place, uniform: bool = False) -> Expressions:
        return Expressions(self.dice, self.types, tuple(v for v in place.variables if v.uniform or not uniform))

    def may_be_uniform(self, place: Place, percent: int) -> bool:
        return any(each.uniform for each in place.variables) and self.dice.chance(percent)

    def absorb(self, place: Place, value: str) -> str:
        """Mixes an integer into a variable, so that it reaches the output."""
        target = self.dice.pick([v for v in place.variables if v.writable and not v.uniform and v.type in INTEGERS])
        wide = wrapping(target.type)
        return f"{target.name} = {wide}({target.name}) {self.dice.pick('+-^')} {wide}({value});"

    def block(self, place: Place, count: int) -> list[str]:
        lines = self.statement(place)
        for _ in range(count - 1):
            if self.budget > 0:
                lines += self.statement(place)
        return lines

    def statement(self, place: Place) -> list[str]:
        self.budget -= 1
        has = self.features.__contains__
        nests = place.depth < MAX_DEPTH and self.budget > 0
        choices: list[tuple[int, Callable[[Place], list[str]]]] = [
            (10, self.assign),
            (6 * nests, self.branch),
            (8 * (nests and has("loops") and place.loops < MAX_LOOPS), self.loop),
            (2 * (nests and has("switch")), self.switch),
            (9 * (place.loops > 0), self.jump),
            (2 * has("return"), self.leave),
            (5 * has("memory"), self.access),
            (4 * (self.array is not None), self.element),
            (4 * (has("lanes") and place.lanes), self.vote),
            (4 * (has("lanes") and place.lanes), self.shuffle),
            (7 * (has("lds") and place.uniform), self.publish),
            (2 * has("lds"), self.look_up),
            (5 * has("atomics"), self.atomic),
            (4 * bool(self.callees), self.call),
        ]
        return self.dice.weighted(choices)(place)

    def assign(self, place: Place) -> list[str]:
        target = self.dice.pick([v for v in place.variables if v.writable and (place.uniform or not v.uniform)])
        # A uniform value in a divergent variable makes the compiler merge scalar and vector registers.
        values = self.values(place, target.uniform or self.may_be_uniform(place, 15))
        name, kind = target.name, target.type
        value = values.any(kind, self.dice.between(1, 2))
        if kind in INTEGERS and self.dice.chance(70):
            value = f"{wrapping(kind)}({name}) {self.dice.pick('+-^')} {value}"
        return [f"{name} = {value};"]

    def inner(self, place: Place, uniform: bool) -> Place:
        return replace(place, depth=place.depth + 1, uniform=place.uniform and uniform)

    def branch(self, place: Place) -> list[str]:
        uniform = self.may_be_uniform(place, 30)
        test = self.values(place, uniform).condition(self.dice.below(3))
        arms = [self.inner(place, uniform)] * self.dice.between(1, 2)
        lines = []
        if "lanes" in self.features and place.lanes and not uniform:
            if place.loops or not self.in_kernel:
                for arm, vote in zip(range(len(arms)), (test, f"!{test}"), strict=False):
                    arms[arm] = replace(arms[arm], mask=self.fresh("mask"))
                    lines.append(f"const u64 {arms[arm].mask} = {self.ballot(place, vote)};")
            elif self.dice.chance(25):
                test = f"({self.ballot(place, test)} {self.dice.pick(['!= 0', '== 0', '& 2', '>> lane & 1'])})"
        for arm_place, head in zip(arms, (f"if ({test}) {{", "} else {"), strict=False):
            lines += [head, *indent(self.block(arm_place, self.dice.between(1, 3)))]
        return [*lines, "}"]

    def loop(self, place: Place) -> list[str]:
        dice, counter, limit = self.dice, self.fresh("turn"), self.fresh("n")
        uniform = self.may_be_uniform(place, 45)
        jumps = not uniform or dice.chance(40)
        inside = self.inner(place, not jumps)
        variables = (*place.variables, Variable(counter, "u32", inside.uniform, writable=False))
        inside = replace(inside, variables=variables, loops=place.loops + 1, divergent_jumps=jumps, may_break=True)
        bound = f"{self.values(place, uniform).index(dice.pick([3, 4, 4, 5]))} + {dice.pick([0, 1, 1, 2])}"
        body = indent(["TURN;", *self.block(inside, dice.between(2, 4))])
        lines = [f"const u32 {limit} = {bound};", f"u32 {counter} = 0;", "SCOPE;"]
        lines.append("#pragma unroll 2" if dice.chance(10) else "#pragma nounroll")
        if dice.chance(30):
            lines += ["do {", *body, f"}} while (++{counter} < {limit});"]
        else:
            lines += [f"for (; {counter} < {limit}; {counter}++) {{", *body, "}"]
        # A scalar inside the loop, but each lane leaves with its own value.
        return ["{", *indent([*lines, self.absorb(place, counter)]), "}"]

    def switch(self, place: Place) -> list[str]:
        uniform = self.may_be_uniform(place, 35)
        # Cases that fall through have no one order of reconvergence.
        inside = replace(self.inner(place, False), lanes=False, may_break=False)
        lines = [f"switch ({self.values(place, uniform).index(6)}) {{"]
        labels = [f"case {value}" for value in range(6) if self.dice.chance(45)]
        for label in [*labels, "default"]:
            body = self.block(inside, 1) + ["break;"] * self.dice.chance(70)
            lines += [f"{label}: {{", *indent(body), "}"]
        return [*lines, "}"]

    def jump(self, place: Place) -> list[str]:
        if not place.divergent_jumps and not place.uniform:
            return self.assign(place)
        test = self.values(place, uniform=not place.divergent_jumps).condition(self.dice.below(2))
        word = "break" if place.may_break and self.dice.chance(60) else "continue"
        if word == "break" and place.divergent_jumps and "lanes" in self.features:
            # If LLVM could prove the test true, the cross-lane operations before it would leave the loop.
            test = f"opaque({test})"
        last = self.assign(self.inner(place, False)) if self.dice.chance(50) else []
        return [f"if ({test}) {{", *indent([*last, f"{word};"]), "}"]

    def leave(self, place: Place) -> list[str]:
        """Returns in a few threads, or in whole waves. The rest may go on to barriers."""
        dice, values = self.dice, self.values(place)
        test = f"({values.integer('u32', 1)} + tid) % {dice.pick([5, 7, 8, 11])} == 3"
        if self.in_kernel and dice.chance(50):
            ends = [f"tid >= {dice.between(self.threads // 2, self.threads)}", f"tid / WAVE == {dice.below(3)}"]
            test = dice.pick(ends if self.threads > 64 else ends[:1])
            if place.loops:
                test += f" && {self.values(place, uniform=True).condition(0)}"
        result = digest(place.variables)
        ending = [f"result[{VARIABLES}] = {result};", "return;"] if self.in_kernel else [f"return {result};"]
        return [f"if ({test}) {{", *indent(ending), "}"]

    def pointer(self, place: Place) -> str:
        """One region, or a choice between address spaces, which takes a flat access."""
        first, second = self.dice.pick(self.regions), self.dice.pick(self.regions)
        return first if first == second else f"({self.values(place).condition(0)} ? {first} : {second})"

    def access(self, place: Place) -> list[str]:
        dice, values = self.dice, self.values(place)
        kind = dice.pick([*INTEGERS, "u32", "u32x2", "u32x4"])
        words = int(kind.partition("x")[2] or 0)
        size = 4 * words or width(kind) // 8
        store = dice.chance(50)
        base, room = (self.pointer(place), OWN_BYTES) if store or dice.chance(70) else ("(u8*)in", 4 * INPUT_WORDS)
        aligned = dice.chance(50)
        count = room // size if aligned else room - size + 1
        addresses = self.values(place, self.may_be_uniform(place, 20))
        index = addresses.index(count) if dice.chance(70) else str(dice.below(count))
        cell = f"(({kind}*){base})[{index}]" if aligned else f"((Unaligned<{kind}>*)({base} + {index}))->value"
        if not store:
            wide = f"fold({cell})" if words else f"u64({cell})"
            return [self.absorb(place, f"{wide} * 0x100000001 >> 32" if size >= 8 else cell)]
        if words:
            return [f"{cell} = {kind}{{{', '.join(values.leaf('u32') for _ in range(words))}}};"]
        return [f"{cell} = {values.integer(kind, 1)};"]

    def element(self, place: Place) -> list[str]:
        assert self.array
        kind, length = self.array
        cell = f"array[{self.values(place, self.may_be_uniform(place, 35)).index(length)}]"
        return [
            f"{cell} = {self.values(place).integer(kind, 1)};" if self.dice.chance(55) else self.absorb(place, cell)
        ]

    def ballot(self, place: Place, vote: str) -> str:
        return f"(BALLOT({vote}) & {place.mask})" if place.mask else f"BALLOT({vote})"

    def vote(self, place: Place) -> list[str]:
        dice, name = self.dice, self.fresh("votes")
        test = "true" if dice.chance(15) else self.values(place).condition(dice.below(2))
        uses = ["{0} ^ {0} >> 32", "__builtin_popcountll({0})", "{0} != 0", "{0} == 0", "__builtin_ctzg({0}, 64)"]
        # A lane's own bit is what cancels against the ballot. The bits of other lanes, and changed masks, must not.
        uses += ["{0} >> lane & 1", "~{0} >> lane & 1", "{0} >> (lane ^ 1) & 1", "({0} + {0}) >> lane & 1"]
        uses += ["({0} & ({0} - 1)) >> lane & 1", "__builtin_popcountll({0} & ((1ull << lane) - 1))"]
        return [f"const u64 {name} = {self.ballot(place, test)};", self.absorb(place, dice.pick(uses).format(name))]

    def shuffle(self, place: Place) -> list[str]:
        dice, values = self.dice, self.values(place)
        value = values.integer("u32", dice.below(2))
        if not place.mask and dice.chance(20):
            return [self.absorb(place, f"FIRST({value})")]
        step, quad = dice.between(1, 15), dice.below(256)
        forms = [
            ("SHUFFLE", f"(lane & 32) | {values.index(32)}", ""),
            ("SHUFFLE", f"lane ^ {dice.between(1, 31)}", ""),
            ("SHUFFLE", f"(lane & 32) | (lane + {step}) % 32", ""),
            ("READ_LANE", f"{dice.below(64)} % WAVE", ""),
            ("SWIZZLE", f"lane ^ {step}", f", {step << 10 | 31:#x}"),
            ("DPP", f"(lane & ~3) | ({quad} >> lane % 4 * 2 & 3)", f", {quad:#x}"),
            ("DPP", f"(lane & ~15) | (lane - {step}) % 16", f", {0x120 + step:#x}"),
            ("DPP", f"lane ^ {step}", f", {0x160 + step:#x}"),
        ]
        operation, source, control = dice.pick(forms)
        lines = [f"const u64 active = {self.ballot(place, 'true')};", f"const u32 from = {source};"]
        lines.append(f"const u32 got = {operation}({value}, from{control});")
        # What an inactive lane gives is undefined.
        return ["{", *indent([*lines, self.absorb(place, "active >> from & 1 ? got : 1")]), "}"]

    def publish(self, place: Place) -> list[str]:
        values = self.values(place)
        store = f"table[(tid + {self.values(place, uniform=True).index(64)}) % {self.threads}]"
        store += f" = {values.integer('u64', 1)};"
        lines = [f"if ({values.condition(0)}) {store}" if self.dice.chance(30) else store]
        if "atomics" in self.features:
            lines.append(self.absorb(place, "cells[tid % 16]"))
        return ["BARRIER;", *lines, "BARRIER;", *self.look_up(place)]

    def look_up(self, place: Place) -> list[str]:
        near = f"(tid + {self.dice.between(1, 70)}) % {self.threads}"
        return [self.absorb(place, f"table[{self.dice.pick([near, self.values(place).index(self.threads)])}]")]

    def atomic(self, place: Place) -> list[str]:
        dice = self.dice
        values = self.values(place, self.may_be_uniform(place, 25))
        kind, offset, operation = dice.pick(CELLS)
        value = values.integer(kind, 1)
        shared = [("DEVICE", "out"), *([("WRKGRP", "(u8*)cells")] * 2 if "lds" in self.features else [])]
        scope, base = dice.pick(shared)
        if dice.chance(10):
            # Small whole numbers, whose sums are exact in any order.
            return [f"ATOMIC(fetch_add, {scope}, (f32*){base}, f32({values.index(8)}));"]
        if dice.chance(30):
            # The old value is certain only in the thread's own memory.
            region = dice.pick([each for each in self.regions if each != "mine"])
            cell = f"({kind}*){region} + {values.index(OWN_BYTES * 8 // width(kind))}"
            return [self.absorb(place, f"ATOMIC({dice.pick([operation, 'exchange_n'])}, DEVICE, {cell}, {value})")]
        return [f"ATOMIC({operation}, {scope}, ({kind}*)({base} + {offset}), {value});"]

    def call(self, place: Place) -> list[str]:
        dice, values = self.dice, self.values(place)
        # A callee named `voting...` has cross-lane operations, and knows nothing of the masks here.
        plain = [name for name in self.callees if not name.startswith("voting")]
        callee = dice.pick(self.callees if place.lanes and not place.mask else plain)
        if "indirect" in self.features and self.in_kernel and dice.chance(60):
            chooser = self.values(place, self.may_be_uniform(place, 30))
            callee = dice.pick([f"({chooser.condition(0)} ? {plain[0]} : {plain[-1]})", f"menu[{chooser.index(2)}]"])
        arguments = f"in, {self.pointer(place)}, tid, {values.index(4)}, {values.leaf('u64')}, {values.tame('f32', 0)}"
        return ["{", *indent(["SCOPE;", self.absorb(place, f"{callee}({arguments})")]), "}"]


def digest(variables: tuple[Variable, ...]) -> str:
    terms = [f"u64({as_integer(v.name, v.type)})" for v in variables if v.writable]
    return "(" + " + ".join(f"({term} << {shift % 4})" for shift, term in enumerate(terms)) + ")"


def declare(variable: Variable, bits: str) -> str:
    """Defines a variable from 64 arbitrary bits."""
    kind = variable.type
    if kind in TAMING:
        keep, (exponent, _) = TAMING[kind]
        bits = f"BITS({kind}, u{width(kind)}(({bits} & {keep:#x}) | {exponent:#x}))"
    return f"{kind} {variable.name} = {f'{bits} & 16' if kind == 'bool' else bits};"
