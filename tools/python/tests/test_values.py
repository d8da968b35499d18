"""Numbers, strings and tuples, and how a call finds its overload."""

import inspect

import numpy
import pytest


@pytest.fixture(scope="module")
def lib(chapel):
    return chapel("""
        // Small sums.

        // Adds a multiple of `b`.
        export proc add(a: int, b: int = 2 * a, scale = 1.0) do return a + scale * b;
        export proc narrow(a: int(8), b: uint, c: real(32), d: bool) do return (a, b, c, !d);
        export proc rotate(z: complex, w: complex(64)) do return (z * 1.0i, w + w);
        export proc greet(name: string, mark = "!") do return name + mark + name.size: string;
        export proc twice(data: bytes) do return data + data;
        export proc nested(p: (int, (real, string))) do return (p(1), p(0));
        export proc decay(lambda: real) { }
        export "other_name" proc original() do return 7;

        export proc kind(x: real) do return "real";
        export proc kind(x: int) do return "int";
        export proc kind(x: string) do return "string";
    """)


def test_keywords_and_defaults(lib):
    assert lib.add(1, 5) == 6.0
    assert lib.add(10) == 30.0
    assert lib.add(scale=0.5, a=3) == 6.0
    assert lib.other_name() == 7
    assert lib.decay(lambda_=1) is None


def test_every_kind_of_number_keeps_its_value(lib):
    assert lib.narrow(-128, 2**64 - 1, 0.5, True) == (-128, 2**64 - 1, 0.5, False)
    assert lib.rotate(1 + 2j, 3 - 1j) == (-2 + 1j, 6 - 2j)
    assert lib.rotate(2, 0.25) == (2j, 0.5)
    assert lib.add(numpy.int32(1), numpy.array(2), numpy.float32(0.5)) == 2.0


def test_texts_and_tuples(lib):
    assert lib.greet("żółw\0") == "żółw\0!5"
    assert lib.greet("", mark="?") == "?0"
    assert lib.twice(b"\xff\0") == b"\xff\0\xff\0"
    assert lib.nested((1, (2, "x"))) == ((2.0, "x"), 1)


def test_the_nearest_overload_is_chosen(lib):
    assert [lib.kind(x) for x in (1, 1.0, "1", True)] == ["int", "real", "string", "int"]
    with pytest.raises(TypeError, match="no overload of kind"):
        lib.kind([])


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda lib: lib.add(1.5), "argument 'a' must be an int, not float"),
        (lambda lib: lib.add(), "argument 'a' is missing"),
        (lambda lib: lib.add(1, 2, 3, 4), "takes 3 arguments, not 4"),
        (lambda lib: lib.add(1, a=2), "got argument 'a' twice"),
        (lambda lib: lib.add(1, c=2), "has no argument 'c'"),
        (lambda lib: lib.add(2**63), "argument 'a' is outside the range of int64"),
        (lambda lib: lib.narrow(0, -1, 0, True), "argument 'b' is outside the range of uint64"),
        (lambda lib: lib.greet(b"x"), "argument 'name' must be a str"),
        (lambda lib: lib.nested((1,)), "argument 'p' must be a tuple of 2 parts"),
    ],
)
def test_a_wrong_argument_is_named(lib, call, message):
    with pytest.raises(TypeError, match=message):
        call(lib)


def test_comments_are_docstrings(lib):
    assert lib.__doc__ == "Small sums."
    assert lib.add.__doc__ == "Adds a multiple of `b`."
    assert str(inspect.signature(lib.greet)) == "(name, mark='!')"
