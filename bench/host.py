#!/usr/bin/env python3
"""Runs four of the Chapel programs on this machine's processors, against C with OpenMP."""

from __future__ import annotations

import argparse
import os
import statistics
import sys
from pathlib import Path

from run import BENCH, Failure, Sample, check_checksums, markdown, output_of, parse_sample

BUILD = BENCH / "build" / "host"
GCC = ["gcc", "-O3", "-march=native", "-fopenmp"]

# The program, n and reps. The last is short enough to time the start and end of a loop.
CASES = [
    ("triad", 1 << 26, 20),
    ("dot", 1 << 26, 20),
    ("heat2d", 4096, 20),
    ("nbody", 1 << 14, 3),
    ("triad", 1 << 12, 20000),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", help="the belfry executable; default: use what is built")
    parser.add_argument("--target-cpu", default="native", help="to build for another machine")
    parser.add_argument("--runs", type=int, default=5, help="runs of each side; 0 only builds")
    arguments = parser.parse_args()
    try:
        if arguments.compiler:
            for name in {name for name, _, _ in CASES}:
                build(name, arguments.compiler, arguments.target_cpu)
        if arguments.runs > 0:
            output_of([*GCC, BENCH / "host.c", "-o", BUILD / "twins", "-lm"])
            rows = [compare(*case, arguments.runs) for case in CASES]
            print(f"{processor()}; milliseconds, median of {arguments.runs}\n")
            print(markdown([["Program", "n", "Belfry", "C", "Ratio"], *rows]))
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def build(name: str, compiler: str, cpu: str) -> None:
    """The same source, on `here` instead of its first GPU."""
    BUILD.mkdir(parents=True, exist_ok=True)
    source = BUILD / f"{name}.chpl"
    source.write_text((BENCH / source.name).read_text().replace("here.gpus[0]", "here"))
    output_of([compiler, "--fast", "--gpu=cpu", f"--target-cpu={cpu}", source, "-o", BUILD / name])


def compare(name: str, n: int, reps: int, runs: int) -> list[str]:
    commands: dict[str, list[str | Path]] = {
        "c": [BUILD / "twins", name, str(n), str(reps)],
        "belfry": [BUILD / name, f"--n={n}", f"--reps={reps}"],
    }
    return [name, str(n), *against_c(name, commands, runs)]


def against_c(name: str, commands: dict[str, list[str | Path]], runs: int) -> list[str]:
    """Belfry's median time, C's and their ratio. The two `commands` run in turn, C's first."""
    sides: dict[str, list[Sample]] = {side: [] for side in commands}
    for _ in range(runs):
        for side, command in commands.items():
            sides[side].append(parse_sample(output_of(command), ""))
    check_checksums(name, sides, "c")
    c, belfry = (statistics.median(sample.ms for sample in side) for side in sides.values())
    return [f"{belfry:.4g}", f"{c:.4g}", f"{belfry / c:.2f}"]


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return f"{len(os.sched_getaffinity(0))} threads of {next(names, 'an unknown processor')}"


if __name__ == "__main__":
    sys.exit(main())
