#!/usr/bin/env python3
"""Builds the Chapel programs, and the CUDA baselines if there is an nvcc, into bench/build."""

from __future__ import annotations

import argparse
import shutil
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

from run import BENCH, CHECKED, Failure, build_baselines, find_nvcc, output_of, program_names

BUILD = BENCH / "build"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, help="the belfry executable")
    parser.add_argument("--gpu-arch", required=True, help="such as sm_90")
    arguments = parser.parse_args()
    flags = ["--gpu=nvidia", f"--gpu-arch={arguments.gpu_arch}"]

    # A program that no longer compiles must not be measured by its old executable.
    shutil.rmtree(BUILD, ignore_errors=True)
    CHECKED.mkdir(parents=True)
    (BUILD / "flags").write_text(" ".join(["--fast", *flags]) + "\n")

    names = program_names()
    with ThreadPoolExecutor() as pool:
        for line in pool.map(lambda name: build_program(name, arguments.compiler, flags), names):
            print(line)
    count = sum((BUILD / name).is_file() for name in names)
    print(f"Built {count} of {len(names)} programs in {BUILD}")
    try:
        add_baselines(arguments.gpu_arch)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0 if count > 0 else 1


def build_program(name: str, compiler: str, flags: list[str]) -> str:
    """Builds it with --fast and without. Returns what to tell the user."""
    source, executable = BENCH / f"{name}.chpl", BUILD / name
    try:
        details = output_of([compiler, "--fast", *flags, source, "-o", executable])
        output_of([compiler, *flags, source, "-o", CHECKED / name])
        verdict = "built"
    except Failure as failure:
        executable.unlink(missing_ok=True)
        verdict, details = "left out", str(failure)
    return f"{name}: {verdict}\n{textwrap.indent(details, '    ')}".rstrip()


def add_baselines(architecture: str) -> None:
    nvcc = find_nvcc()
    if nvcc is None:
        print("There is no nvcc here, so bench/run.py will build the baselines where it runs.")
    else:
        shutil.copy(build_baselines(nvcc, architecture), BUILD / "baselines")


if __name__ == "__main__":
    sys.exit(main())
