#!/usr/bin/env python3
"""Times calls of `kernels.chpl` against Numba on the host, and `torch.compile` and CuPy on a GPU.

It needs the wheel. Each call is timed until its result is there.
"""

import argparse
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import belfry
import numpy

Calls = dict[str, Callable[[], object]]


def inputs(on_gpu: bool) -> dict[str, list[Any]]:
    """The second argument of each is the one that it changes."""
    random, bodies = numpy.random.default_rng(1).random, 65_536 if on_gpu else 8_192
    rows = (65_536 if on_gpu else 8_192, 1_024)
    return {
        "stencil": [random((4096, 4096)), numpy.zeros((4096, 4096)), 0.2],
        "softmax": [random(rows, "float32"), numpy.zeros(rows, "float32")],
        "nbody": [random((bodies, 4), "float32"), numpy.zeros((bodies, 3), "float32"), 0.01],
    }


def seconds(call: Callable[[], object], repeats: int) -> float:
    # The threads of the last contender spin for a while.
    time.sleep(0.1)
    call()
    return timeit.timeit(call, number=repeats) / repeats


def report(name: str, calls: Calls, repeats: int) -> None:
    """The contenders take turns. Each of Belfry's is shown over the fastest of the others."""
    rounds = [[seconds(it, repeats) for it in calls.values()] for _ in range(9)]
    times = dict(zip(calls, (statistics.median(it) for it in zip(*rounds))))
    best = min(own for who, own in times.items() if not who.startswith("belfry"))
    shown = [f"{who} {1e6 * own:.5g} us ({own / best:.2f})" for who, own in times.items()]
    print(f"{name:8}", ", ".join(shown), flush=True)


def compare(contenders: dict[str, tuple[Any, Any]], wait: Callable[[], None] | None) -> None:
    """Each contender has its procedures, and what makes one of its arrays from NumPy's."""
    for name, given in inputs(on_gpu=wait is not None).items():
        calls: Calls = {}
        results = []
        for who, (module, convert) in contenders.items():
            own = [convert(it) if isinstance(it, numpy.ndarray) else it for it in given]
            calls[who] = call = partial(getattr(module, name), *own)
            if wait and not who.startswith("belfry"):
                calls[who] = partial(in_turn, call, wait)
            calls[who]()
            results.append(numpy.from_dlpack(own[1], device="cpu").copy())
        for result in results[1:]:
            assert abs(result - results[0]).max() <= 1e-3 * abs(results[0]).max(), name
        report(name, calls, repeats=20 if wait else 3)


def in_turn(first: Callable[[], object], second: Callable[[], None]) -> None:
    first()
    second()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("where", choices=["host", "gpu"])
    where, source = parser.parse_args().where, Path(__file__).with_name("kernels.chpl")
    checked, fast = belfry.load(source), belfry.load(source, flags=["--fast", "--no-ieee-float"])
    if where == "host":
        import with_numba

        modules = {"belfry": checked, "belfry, lax": fast, "numba": with_numba}
        one = numpy.zeros(10)
        report("call", {who: partial(it.first, one) for who, it in modules.items()}, 100_000)
        compare({who: (module, numpy.copy) for who, module in modules.items()}, None)
    else:
        import cupy
        import torch
        import with_cupy
        import with_torch

        tensor = partial(torch.tensor, device="cuda")
        ours = {"belfry": (checked, tensor), "belfry, lax": (fast, tensor)}
        peers = {"torch": (with_torch, tensor), "cupy": (with_cupy, cupy.asarray)}
        compare(ours | peers, cupy.cuda.Stream.null.synchronize)


if __name__ == "__main__":
    main()
