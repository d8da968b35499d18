#!/usr/bin/env python3
"""Times the compiler against nvcc, and the start of a program against C's. Needs no GPU."""

from __future__ import annotations

import argparse
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from run import BENCH, SHAPES, Failure, find_nvcc, markdown, output_of

Command = list[str | Path]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, help="the belfry executable")
    parser.add_argument("--runs", type=int, default=5, help="runs of each compiler (default: 5)")
    parser.add_argument("--shapes", action="store_true", help="also compile each of the shapes")
    parser.add_argument("others", nargs="*", type=Path, metavar="FILE", help="more to compile")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as name:
            programs = ["jacobi", *(SHAPES if arguments.shapes else [])]
            sources = [*(BENCH / f"{program}.chpl" for program in programs), *arguments.others]
            compilers = compile_commands(arguments.compiler, sources, Path(name))
            print(compare(compilers, arguments.runs), end="\n\n")
            print(compare(greetings(arguments.compiler, Path(name)), 20 * arguments.runs))
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def compile_commands(compiler: str, sources: list[Path], folder: Path) -> dict[str, Command]:
    nvcc = find_nvcc()
    if nvcc is None:
        raise Failure("there is no nvcc; put it on PATH")
    output: Command = ["-o", folder / "a.out"]
    belfry: Command = [compiler, "--fast", "--gpu=nvidia", "--gpu-arch=sm_90", *output]
    return {
        "nvcc jacobi.cu": [nvcc, "-O3", "-arch=sm_90", BENCH / "jacobi.cu", *output],
        **{f"belfry {source.name}": [*belfry, source] for source in sources},
    }


def greetings(compiler: str, folder: Path) -> dict[str, Command]:
    """The Chapel one has a kernel, which it never launches."""
    (folder / "c.c").write_text('#include <stdio.h>\nint main() { puts("55"); }\n')
    (folder / "chapel.chpl").write_text("writeln(+ reduce (1..1) + 54);\n")
    output_of(["cc", "-O2", folder / "c.c", "-o", folder / "c"])
    output_of([compiler, "--fast", folder / "chapel.chpl", "-o", folder / "chapel"])
    return {"start of C": [folder / "c"], "start of Chapel": [folder / "chapel"]}


def compare(commands: dict[str, Command], runs: int) -> str:
    """Runs them in turn. Each ratio is to the first."""
    rounds = [[timed(command) for command in commands.values()] for _ in range(runs)]
    medians = [[statistics.median(each) for each in zip(*own)] for own in zip(*rounds)]
    rows = [["Command", "Wall ms", "CPU ms", "Wall ratio", "CPU ratio"]]
    for name, times in zip(commands, medians):
        ratios = (f"{own / first:.2f}" for own, first in zip(times, medians[0]))
        rows.append([name, *(f"{seconds * 1000:.1f}" for seconds in times), *ratios])
    return markdown(rows)


def timed(command: Command) -> tuple[float, float]:
    """Seconds by the clock, and of processor time with all that it starts."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = now()
    output_of(command)
    after = now()
    return after[0] - before[0], after[1] - before[1]


if __name__ == "__main__":
    sys.exit(main())
