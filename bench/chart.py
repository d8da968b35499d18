#!/usr/bin/env python3
"""Draws the results that run.py saved as an SVG chart, on standard output."""

from __future__ import annotations

import argparse
import html
import math
import re
import statistics
import sys
from pathlib import Path

from run import RESULTS_VERSION, Failure, faster_cuda, grouped

SERIES = {"belfry": ("Belfry", "#0969da"), "plain": ("plain CUDA", "#afb8c1")}
LEFT, RIGHT, TOP, WIDTH, ROW, BAR = 110, 700, 64, 760, 30, 11


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, metavar="FILE.ron")
    try:
        print(draw(*read(parser.parse_args().results.read_text(encoding="utf-8"))))
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def read(text: str) -> tuple[str, dict[str, dict[str, float]]]:
    """The card, and each side's time over the faster CUDA variant's for each program."""
    head = re.match(rf'\(\s*version: {RESULTS_VERSION},\s*card: "(.*)",', text)
    if not head:
        raise Failure(f"these are not results of version {RESULTS_VERSION}")
    ratios = {}
    for name, sides in re.findall(r'name: "(\w+)",\s*problem: None,((?:\s*\w+: \[.*\],)+)', text):
        times = {
            side: statistics.median(map(float, re.findall(r"ms: ([^)]+)", samples)))
            for side, samples in re.findall(r"(\w+): \[(.+)\]", sides)
        }
        ratios[name] = {side: times[side] / faster_cuda(times) for side in SERIES if side in times}
    if not ratios:
        raise Failure("no program in these results ran correctly")
    return head[1], ratios


def draw(card: str, ratios: dict[str, dict[str, float]]) -> str:
    groups = grouped(list(ratios))
    bottom = TOP + ROW * (len(groups) + len(ratios))
    axis = Axis([ratio for sides in ratios.values() for ratio in sides.values()])
    shown = [side for side in SERIES if any(side in sides for sides in ratios.values())]
    variant = "faster" if "plain" in shown else "tuned"
    parts = [box(0, 0, WIDTH, bottom + 30, "white")]
    parts.append(label(10, 20, f"Time over that of the {variant} CUDA variant, on {card}"))
    for place, (title, color) in enumerate(SERIES[side] for side in shown):
        left = LEFT + 110 * place
        parts += [box(left, 34, BAR, BAR, color), label(left + 16, 44, title)]
    for ratio in (2.0**power for power in axis.powers):
        x = axis.x_of(ratio)
        parts.append(box(x, TOP, 1, bottom - TOP, "#333" if ratio == 1 else "#eee"))
        parts += [label(x, y, f"{ratio:g}", "middle") for y in (TOP - 4, bottom + 16)]
    tops = iter(range(TOP, bottom, ROW))
    for title, names in groups.items():
        parts.append(f'<g font-weight="bold">{label(10, next(tops) + 20, title.title())}</g>')
        for name in names:
            parts += row(name, ratios[name], axis, next(tops))
    head = f'width="{WIDTH}" height="{bottom + 30}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {head}>', *parts, "</svg>"])


class Axis:
    """Logarithmic, over the powers of two that take in every ratio."""

    def __init__(self, ratios: list[float]) -> None:
        powers = [math.log2(ratio) for ratio in [0.5, 2, *ratios]]
        self.powers = range(math.floor(min(powers)), math.ceil(max(powers)) + 1)

    def x_of(self, ratio: float) -> float:
        first, last = self.powers[0], self.powers[-1]
        return LEFT + (RIGHT - LEFT) * (math.log2(ratio) - first) / (last - first)


def row(name: str, sides: dict[str, float], axis: Axis, top: int) -> list[str]:
    parts = [label(LEFT - 10, top + 4 + (BAR + 1) * len(sides) / 2, name, "end")]
    for place, (side, ratio) in enumerate(sides.items()):
        y = top + (BAR + 1) * place
        left, right = sorted([axis.x_of(1), axis.x_of(ratio)])
        parts.append(box(left, y, max(right - left, 1), BAR, SERIES[side][1]))
        parts.append(label(right + 5, y + 10, f"{ratio:.2f}"))
    return parts


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{color}"/>'


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{html.escape(text)}</text>'


if __name__ == "__main__":
    sys.exit(main())
