"""Arrays cross without a copy."""

import array
import gc

import numpy
import pytest
from numpy.testing import assert_array_equal


@pytest.fixture(scope="module")
def lib(chapel):
    return chapel("""
        export proc scale(ref a: [] real, factor = 2.0) { a *= factor; }
        export proc number(ref a: [?D] int) where D.rank <= 3 {
          for (x, k) in zip(a, 0..) do x = k;
          return D.rank;
        }
        export proc total(a: [] real) where a.rank == 2 do return + reduce a;
        export proc total(a: [] int(32)) do return + reduce a;
        export proc total(a: [] complex) do return + reduce a;
        export proc shift(ref to: [] real, from: [] real) { to = from; }
        export proc chase(ref to: [] real, from: [] real) { for i in to.domain do to[i] = from[i] + 1; }
        export proc both(ref a: [] real, ref b: [] real) {
          forall i in a.domain { a[i] = 1; b[i] += 2; a[i] *= b[i]; }
        }
        export proc swap(ref a: [] real, ref b: [] real) { a <=> b; }
        export proc table(n: int) do return [(i, j) in {1..n, 1..n + 1}] i * j;
        export proc signs(a: [] real) { const low = a < 0, copy = a; return (low, copy, a.size); }

        var D = {0..2};
        var Kept: [D] int = 5;
        export proc kept() { var A: [D] int = Kept; return A; }
        export proc resize(n: int) { D = {0..<n}; }

        export proc onGpu(n: int) { on here.gpus[0] var a: [0..<n] real = 0..<n; return a; }
        export proc poke(ref a: [] real) { a[0] = -1; return here.isGpu(); }
    """)


def test_a_change_shows_in_the_callers_array(lib):
    values, plain = numpy.arange(5.0), array.array("d", [1, 2])
    lib.scale(values[1:4], factor=10)
    lib.scale(plain)
    lib.scale(numpy.empty(0))
    assert_array_equal(values, [0, 10, 20, 30, 4])
    assert list(plain) == [2, 4]


def test_the_where_clause_gives_the_ranks(lib):
    for shape in [(4,), (2, 3), (2, 1, 3)]:
        values = numpy.zeros(shape, dtype=int)
        assert lib.number(values) == len(shape)
        assert_array_equal(values.ravel(), range(values.size))
    values = numpy.zeros((3, 4), dtype=int)
    lib.number(values[::-2, 1:3])
    assert_array_equal(values, [[0, 2, 3, 0], [0, 0, 0, 0], [0, 0, 1, 0]])


def test_a_constant_formal_takes_any_strides(lib):
    values = numpy.arange(12.0).reshape(3, 4)
    for view in [values.T, values[::-1, ::-2], numpy.broadcast_to(values[0], (5, 4))]:
        assert lib.total(view) == view.sum()
    assert lib.total(numpy.int32([1, 2])) == 3
    misaligned = numpy.frombuffer(bytes(1) + numpy.complex128([1j, 2]).tobytes(), complex, offset=1)
    assert lib.total(misaligned) == 2 + 1j


@pytest.mark.parametrize(
    "argument, message",
    [
        (numpy.zeros(2, "float32"), "must have elements of float64, not of float32"),
        (numpy.zeros((2, 2)), "must have 1 dimension, not 2"),
        (numpy.frombuffer(bytes(16)), "is read-only"),
        (numpy.zeros(4)[::2], "is changed in place"),
        (numpy.zeros(2, ">f8"), "is big-endian"),
        ([1.0], "must be an array, not list"),
    ],
)
def test_a_wrong_array_is_named(lib, argument, message):
    with pytest.raises(TypeError, match=f"scale\\(\\) argument 'a' {message}"):
        lib.scale(argument)


def test_arguments_may_overlap(lib):
    values = numpy.arange(1000.0)
    lib.shift(values[1:], values[:-1])
    assert_array_equal(values, [0, *range(999)])
    values = numpy.zeros(1000)
    lib.chase(values[1:], values[:-1])
    assert_array_equal(values, range(1000))
    lib.both(values, values)
    assert_array_equal(values, [9] * 1000)


def test_a_swap_moves_the_elements(lib):
    a, b = numpy.zeros(3), numpy.ones(3)
    lib.swap(a, b)
    assert_array_equal([a, b], [[1, 1, 1], [0, 0, 0]])


def test_a_result_is_an_array_of_numpys(lib):
    table = lib.table(2)
    assert type(table) is numpy.ndarray and table.flags.writeable and not table.flags.owndata
    assert_array_equal(table, [[1, 2, 3], [2, 4, 6]])
    assert lib.table(0).shape == (0, 1)
    values = numpy.array([-1.0, 1.0])
    low, copy, size = lib.signs(values)
    values[:] = 0
    assert (low.tolist(), copy.tolist(), size) == ([True, False], [-1, 1], 2)


def test_a_result_no_longer_follows_its_domain(lib):
    kept = lib.kept()
    lib.resize(100_000)
    gc.collect()
    assert_array_equal(kept, [5, 5, 5])


def test_a_call_runs_where_its_arrays_are(lib):
    values = lib.onGpu(4)
    assert (values.shape, values.dtype) == ((4,), "float64")
    lib.scale(values)
    assert lib.poke(values) and not lib.poke(numpy.zeros(1))
    assert_array_equal(values.numpy(), [-1, 2, 4, 6])
    assert_array_equal(numpy.from_dlpack(values, device="cpu"), [-1, 2, 4, 6])


def resident_bytes():
    with open("/proc/self/statm") as counts:
        return 4096 * int(counts.read().split()[1])


def test_results_are_freed(lib):
    def run(calls):
        for _ in range(calls):
            lib.table(30)
            lib.onGpu(100)

    run(1000)
    before = resident_bytes()
    run(100_000)
    assert resident_bytes() - before < 1 << 20
