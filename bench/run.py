#!/usr/bin/env python3
"""Runs the Chapel programs and their CUDA baselines on this machine's GPU, and compares them."""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CHECKED = BENCH / "build" / "checked"
RESULTS_VERSION = 2
TIME_LIMIT_SECONDS = 300
NVCC_FLAGS = ["-O3", "-std=c++17", "--extended-lambda"]
CUDA_LIBRARIES = ["-lcublas", "-lcusparse"]

# Relative. nbody and softmax sum in single precision, where the order of the terms shows.
# In mandelbrot, a fused multiply-add can change the step at which a point escapes.
TOLERANCE = 1e-9
WIDER_TOLERANCES = {"nbody": 1e-4, "softmax": 1e-5, "mandelbrot": 1e-5}

# Every other program is one of the basics. Each group has a mean of its own.
SHAPES = (
    *("accessor", "cg", "columns", "convolve", "dgemm", "filter", "hgemm", "kmeans", "lattice"),
    *("mandelbrot", "permute", "roundtrip", "sgemm", "softmax", "sort", "sparse", "spmv", "sweep"),
    *("tridiagonal", "wave"),
)


def main() -> int:
    arguments = parse_arguments()
    try:
        names = arguments.names or program_names()
        built = [name for name in names if (BENCH / "build" / name).is_file()]
        absent = [name for name in names if name not in built]
        if not built or (absent and arguments.names):
            raise Failure(f"not built: {', '.join(absent)}; run 'make bench-build'")
        card = describe_card()
        baselines = find_baselines(card)
        results = [measure(name, baselines, arguments) for name in built]
        once = " (CUDA ran once)" if arguments.baselines_once else ""
        print(f"\n{card}; milliseconds, median of {arguments.runs}{once}\n")
        print(table(results, arguments))
        if correct := [result for result in results if not result.problem]:
            worst = max(correct, key=Result.ratio)
            print(f"\nWorst ratio: {worst.ratio():.2f} ({worst.name})")
        if absent:
            print(f"\nNot built: {', '.join(absent)}")
        for result in results:
            if result.problem:
                print(f"\n{result.name}: {result.problem}")
        if arguments.save:
            arguments.save.write_text(as_ron(results, card), encoding="utf-8")
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 1 if any(result.problem for result in results) else 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all that are built")
    parser.add_argument("--runs", type=int, default=3, help="runs of each side (default: 3)")
    parser.add_argument("--checked", action="store_true", help="also time them without --fast")
    parser.add_argument("--skip-plain", action="store_true", help="run only the tuned baselines")
    parser.add_argument("--baselines-once", action="store_true", help="repeat only Belfry's side")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the results as RON")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    for name in arguments.names:
        if name not in program_names():
            parser.error(f"no program is named '{name}'; there are {', '.join(program_names())}")
    return arguments


def program_names() -> list[str]:
    return sorted(source.stem for source in BENCH.glob("*.chpl"))


def grouped(names: list[str]) -> dict[str, list[str]]:
    groups = {
        "shapes": [name for name in names if name in SHAPES],
        "basics": [name for name in names if name not in SHAPES],
    }
    return {title: members for title, members in groups.items() if members}


class Failure(Exception):
    """Something that the user can act on."""


@dataclass(frozen=True)
class Sample:
    checksum: float
    ms: float


@dataclass
class Result:
    name: str
    belfry: list[Sample] = field(default_factory=list)
    plain: list[Sample] = field(default_factory=list)
    tuned: list[Sample] = field(default_factory=list)
    checked: list[Sample] = field(default_factory=list)
    problem: str | None = None

    def sides(self) -> dict[str, list[Sample]]:
        sides = {"belfry": self.belfry, "plain": self.plain, "tuned": self.tuned}
        return {**sides, "checked": self.checked} if self.checked else sides

    def medians(self) -> dict[str, float]:
        """Of the sides that ran."""
        times = {side: [sample.ms for sample in samples] for side, samples in self.sides().items()}
        return {side: statistics.median(ms) for side, ms in times.items() if ms}

    def ratio(self) -> float:
        ms = self.medians()
        return ms["belfry"] / faster_cuda(ms)

    def ratios(self) -> list[float]:
        """Belfry's time over the plain variant's and the faster one's, then the cost of checks."""
        ms = self.medians()
        to_plain = [ms["belfry"] / ms["plain"]] if self.plain else []
        cost_of_checks = [ms["checked"] / ms["belfry"]] if self.checked else []
        return [*to_plain, self.ratio(), *cost_of_checks]


def faster_cuda(ms: dict[str, float]) -> float:
    return min(ms["tuned"], ms.get("plain", math.inf))


def measure(name: str, baselines: Path, options: argparse.Namespace) -> Result:
    """Alternates the two sides, so that a drift of the card's clocks falls on both."""
    print(f"Running {name}", file=sys.stderr)
    result = Result(name)
    variants = ["tuned"] if options.skip_plain else ["plain", "tuned"]
    flags = ["--skip-plain"] if options.skip_plain else []
    try:
        for run in range(options.runs):
            result.belfry.append(parse_sample(output_of([BENCH / "build" / name]), ""))
            if options.checked:
                result.checked.append(parse_sample(output_of([CHECKED / name]), ""))
            if run == 0 or not options.baselines_once:
                cuda = output_of([baselines, name, *flags])
                for variant in variants:
                    result.sides()[variant].append(parse_sample(cuda, f"{name} {variant} "))
        check_checksums(name, result.sides(), variants[0])
    except Failure as failure:
        result.problem = str(failure)
    return result


def parse_sample(output: str, label: str) -> Sample:
    """Reads `checksum X ms T` after `label`, whether on one line or on two."""
    match = re.search(rf"^{re.escape(label)}checksum (\S+)\s+ms (\S+)$", output, re.MULTILINE)
    try:
        if match and 0 < float(match[2]) < math.inf:
            return Sample(checksum=float(match[1]), ms=float(match[2]))
    except ValueError:
        pass
    raise Failure(f"expected '{label}checksum X ms T' with a positive time, but got:\n{output}")


def check_checksums(name: str, sides: dict[str, list[Sample]], model: str) -> None:
    expected = sides[model][0].checksum
    tolerance = WIDER_TOLERANCES.get(name, TOLERANCE)
    for side, samples in sides.items():
        for checksum in (sample.checksum for sample in samples):
            agrees = math.isfinite(checksum) and math.isclose(checksum, expected, rel_tol=tolerance)
            if not agrees:
                raise Failure(f"{side} has checksum {checksum:.12e}, {model} {expected:.12e}")


def output_of(command: list[str | Path]) -> str:
    """Stdout and stderr together. CHPL_GPU makes a missing GPU an error, so nothing is emulated."""
    name = Path(command[0]).name
    try:
        finished = subprocess.run(
            command,
            env={**os.environ, "CHPL_GPU": "nvidia"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{name} was stopped after {TIME_LIMIT_SECONDS} s") from None
    except OSError as error:
        raise Failure(f"cannot run {name}: {error.strerror}") from None
    if finished.returncode != 0:
        raise Failure(f"{name} ended with status {finished.returncode}:\n{finished.stdout}".strip())
    return finished.stdout


def describe_card() -> str:
    query = ["--query-gpu=name,driver_version", "--format=csv,noheader"]
    try:
        cards = output_of(["nvidia-smi", *query])
    except Failure:
        return "Unknown card"
    distinct = dict.fromkeys(cards.strip().splitlines())
    return " or ".join(card.replace(", ", ", driver ") for card in distinct)


def find_baselines(card: str) -> Path:
    built = BENCH / "build" / "baselines"
    if built.is_file():
        return built
    nvcc = find_nvcc()
    if nvcc is None:
        raise Failure("the baselines are not built, and there is no nvcc; put it on PATH")
    return build_baselines(nvcc, "native", card)


def find_nvcc() -> str | None:
    roots = [os.environ.get("CHPL_CUDA_PATH"), os.environ.get("CUDA_HOME"), "/usr/local/cuda"]
    candidates = ["nvcc", *(f"{root}/bin/nvcc" for root in roots if root)]
    return next(filter(None, map(shutil.which, candidates)), None)


def build_baselines(nvcc: str, architecture: str, card: str = "") -> Path:
    """nvcc is slow, so its output is kept under a name made from all that went into it."""
    files = sorted((BENCH / "baselines").glob("*.cu*"))
    flags = [*NVCC_FLAGS, f"-arch={architecture}"]
    texts = [file.read_bytes() for file in files]
    inputs = repr([texts, flags, CUDA_LIBRARIES, card, output_of([nvcc, "--version"])])
    executable = BENCH / "cache" / f"baselines-{hashlib.sha256(inputs.encode()).hexdigest()[:12]}"
    if not executable.is_file():
        print(f"Building the baselines with {nvcc}", file=sys.stderr)
        executable.parent.mkdir(exist_ok=True)
        sources = [file for file in files if file.suffix == ".cu"]
        with tempfile.TemporaryDirectory(dir=executable.parent) as folder:
            compile_and_link([nvcc, *flags], sources, Path(folder)).rename(executable)
    return executable


def compile_and_link(nvcc: list[str], sources: list[Path], folder: Path) -> Path:
    def compile_one(source: Path) -> Path:
        output = folder / f"{source.stem}.o"
        output_of([*nvcc, "-c", source, "-o", output])
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sources))
    output_of([*nvcc, *objects, *CUDA_LIBRARIES, "-o", folder / "baselines"])
    return folder / "baselines"


def table(results: list[Result], options: argparse.Namespace) -> str:
    """A wrong result gets no times, and no part in the means."""
    timed, compared = ["Belfry", "Plain", "Tuned"], ["To plain", "To faster"]
    if options.skip_plain:
        timed, compared = ["Belfry", "Tuned"], ["To tuned"]
    if options.checked:
        timed.append("Checked")
        compared.append("Checked to Belfry")
    rows = [["Program", *timed, *compared, "Checksum"]]
    for result in results:
        if result.problem:
            rows.append([result.name, *[""] * len(timed + compared), "FAILED"])
        else:
            times = [f"{ms:.3f}" for ms in result.medians().values()]
            rows.append([result.name, *times, *(f"{ratio:.2f}" for ratio in result.ratios()), "ok"])
    ratios = {result.name: result.ratios() for result in results if not result.problem}
    groups = grouped(list(ratios))
    if len(groups) > 1:
        groups = {"programs": list(ratios), **groups}
    for title, names in groups.items():
        if len(names) > 1:
            columns = zip(*(ratios[name] for name in names))
            means = [f"{statistics.geometric_mean(column):.2f}" for column in columns]
            rows.append([f"geometric mean of {len(names)} {title}", *[""] * len(timed), *means, ""])
    return markdown(rows)


def markdown(rows: list[list[str]]) -> str:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    rows = [rows[0], rule, *rows[1:]]
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def as_ron(results: list[Result], card: str) -> str:
    flags = BENCH / "build" / "flags"
    lines = [
        "(",
        f"    version: {RESULTS_VERSION},",
        f"    card: {ron_string(card)},",
        f"    flags: {ron_string(flags.read_text().strip() if flags.is_file() else '')},",
        "    programs: [",
    ]
    for result in results:
        problem = f"Some({ron_string(result.problem)})" if result.problem else "None"
        fields = [f"name: {ron_string(result.name)}", f"problem: {problem}"]
        for side, samples in result.sides().items():
            fields.append(f"{side}: [{', '.join(map(ron_sample, samples))}]")
        lines += ["        (", *(f"            {text}," for text in fields), "        ),"]
    return "\n".join([*lines, "    ],", ")", ""])


def ron_sample(sample: Sample) -> str:
    checksum = "NaN" if math.isnan(sample.checksum) else repr(sample.checksum)
    return f"(checksum: {checksum}, ms: {sample.ms!r})"


def ron_string(text: str) -> str:
    """RON has JSON's escapes, but for those of control characters."""
    return json.dumps(re.sub(r"[\x00-\x08\x0b-\x1f]", " ", text), ensure_ascii=False)


if __name__ == "__main__":
    sys.exit(main())
