#!/usr/bin/env python3
"""Runs the programs of `mpi/` on several ranks of this machine, against C with MPI."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from host import against_c, processor
from run import BENCH, Failure, markdown, output_of

BUILD = BENCH / "build" / "mpi"
NAMES = ["triad", "heat", "transpose", "histogram"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", help="the belfry executable; default: use what is built")
    parser.add_argument("--target-cpu", default="native", help="to build for another machine")
    parser.add_argument("--runs", type=int, default=5, help="runs of each side; 0 only builds")
    parser.add_argument("--ranks", type=int, nargs="+", default=[2])
    parser.add_argument("--mpicc", default="mpicc", help="of the MPI that BELFRY_MPI names")
    parser.add_argument("--mpiexec", default="mpiexec", help="likewise")
    arguments = parser.parse_args()
    os.environ.update(CHPL_RT_NUM_THREADS_PER_LOCALE="1", UCX_TLS="self,sm")
    try:
        BUILD.mkdir(parents=True, exist_ok=True)
        if arguments.compiler:
            flags = ["--fast", "--gpu=cpu", f"--target-cpu={arguments.target_cpu}"]
            for name in NAMES:
                source = BENCH / "mpi" / f"{name}.chpl"
                output_of([arguments.compiler, *flags, source, "-o", BUILD / name])
        if arguments.runs > 0:
            source = BENCH / "mpi" / "baselines.c"
            output_of([arguments.mpicc, "-O3", "-march=native", source, "-o", BUILD / "twins"])
            rows = [
                compare(name, ranks, arguments.mpiexec, arguments.runs)
                for ranks in arguments.ranks
                for name in NAMES
            ]
            print(f"{processor()}; milliseconds, median of {arguments.runs}\n")
            print(markdown([["Program", "Ranks", "Belfry", "C", "Ratio"], *rows]))
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def compare(name: str, ranks: int, mpiexec: str, runs: int) -> list[str]:
    commands: dict[str, list[str | Path]] = {
        "c": [mpiexec, "-n", str(ranks), BUILD / "twins", name],
        "belfry": [BUILD / name, "-nl", str(ranks)],
    }
    return [name, str(ranks), *against_c(name, commands, runs)]


if __name__ == "__main__":
    sys.exit(main())
