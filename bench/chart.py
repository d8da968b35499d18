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

from run import RESULTS_VERSION, Failure

SERIES = {"belfry": ("Belfry", "#0969da"), "plain": ("plain CUDA", "#afb8c1")}
LEFT, TOP, WIDTH, ROW, BAR = 110, 64, 760, 30, 11
# The axis is logarithmic, from a quarter to 64.
POWERS, PIXELS_PER_POWER = range(-2, 7), 74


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
            for side, samples in re.findall(r"(\w+): \[(.*)\]", sides)
        }
        ratios[name] = {side: times[side] / min(times["plain"], times["tuned"]) for side in SERIES}
    return head[1], ratios


def draw(card: str, ratios: dict[str, dict[str, float]]) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = [box(0, 0, WIDTH, bottom + 30, "white")]
    parts.append(label(10, 20, f"Time over that of the faster CUDA variant, on {card}"))
    for place, (title, color) in enumerate(SERIES.values()):
        left = LEFT + 110 * place
        parts += [box(left, 34, BAR, BAR, color), label(left + 16, 44, title)]
    for ratio in (2.0**power for power in POWERS):
        parts.append(
            box(x_of(ratio), TOP - 6, 1, bottom - TOP + 6, "#333" if ratio == 1 else "#eee")
        )
        parts.append(label(x_of(ratio), bottom + 16, f"{ratio:g}", "middle"))
    for row, (name, sides) in enumerate(ratios.items()):
        parts.append(label(LEFT - 10, TOP + ROW * row + 15, name, "end"))
        for place, (side, ratio) in enumerate(sides.items()):
            top, ends = TOP + ROW * row + (BAR + 1) * place, sorted([x_of(1), x_of(ratio)])
            parts.append(box(ends[0], top, max(ends[1] - ends[0], 1), BAR, SERIES[side][1]))
            parts.append(label(ends[1] + 5, top + 10, f"{ratio:.2f}"))
    head = f'width="{WIDTH}" height="{bottom + 30}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {head}>', *parts, "</svg>"])


def x_of(ratio: float) -> float:
    power = min(max(math.log2(ratio), POWERS[0]), POWERS[-1])
    return LEFT + (power - POWERS[0]) * PIXELS_PER_POWER


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{color}"/>'


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{html.escape(text)}</text>'


if __name__ == "__main__":
    sys.exit(main())
