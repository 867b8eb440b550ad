"""Draws each kernel's share of CUDA's speed as an SVG bar chart."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

COLOURS = ("#1f5fa8", "#e08a1e", "#3a9a5b", "#8a56b0")
LEFT, TOP, BAR = 120, 56, 6
# The length of a bar that equals CUDA.
UNIT = 400


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{colour}"/>'


def draw(ratios: Mapping[str, Mapping[str, float]], device: str) -> str:
    """`ratios` has each target's share for each kernel. The first target's order the rows."""
    first = next(iter(ratios.values()))
    kernels = sorted(first, key=first.__getitem__, reverse=True)
    pitch = max(BAR * (len(ratios) + 1), 16)
    quarters = max(4, int(4 * max(ratio for each in ratios.values() for ratio in each.values())) + 1)
    width, bottom = LEFT + UNIT * quarters // 4 + 24, TOP + pitch * len(kernels)
    parts = [box(0, 0, width, bottom + 24, "white"), text(LEFT, 18, f"hipvk's share of CUDA's speed on {device}")]
    for quarter in range(quarters + 1):
        x = LEFT + UNIT * quarter / 4
        parts.append(box(x, TOP - 6, 1, bottom - TOP + 6, "black" if quarter == 4 else "#ddd"))
        parts.append(text(x, bottom + 16, f"{quarter / 4:g}", "middle"))
    parts += [text(LEFT - 8, TOP + pitch * (row + 0.55), name, "end") for row, name in enumerate(kernels)]
    for column, (target, shares) in enumerate(ratios.items()):
        colour, x = COLOURS[column % len(COLOURS)], LEFT + 100 * column
        parts += [box(x, 30, 10, 10, colour), text(x + 14, 39, target)]
        for row, name in enumerate(kernels):
            parts.append(box(LEFT, TOP + pitch * row + BAR * column, UNIT * shares[name], BAR - 1, colour))
    size = f'width="{width}" height="{bottom + 24}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])
