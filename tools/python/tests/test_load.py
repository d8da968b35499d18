"""`load`, and the cell magic."""

from pathlib import Path

import belfry
import nbclient
import nbformat
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_configs_of_every_kind(chapel):
    text = """
        config param rank = 1;
        config const name = "", rate = 0.0, verbose = false, sides = (0, 0);
        export proc all() do return (rank, name, rate, verbose, sides);
    """
    given = {"rank": 3, "name": 'a "b"\\\n', "rate": 1e-9, "verbose": True, "sides": (2, -3)}
    assert chapel(text, **given).all() == tuple(given.values())
    with pytest.raises(belfry.CompileError, match="no config named 'size'"):
        chapel(text, size=1)


def test_a_config_keeps_its_type(chapel):
    text = "config const g = 1.0, nu = 1: real(32); export proc f() do return (g / 4, numBits(nu.type));"
    assert chapel(text, g=2, nu=0.1).f() == (0.5, 32)


def test_a_change_to_any_module_is_seen(chapel, tmp_path):
    source = tmp_path / "my 1st.chpl"
    source.write_text("use Part; export proc f() do return value;")
    (tmp_path / "Part.chpl").write_text("const value = 1;")
    first = belfry.load(source)
    assert belfry.load(source) is first
    (tmp_path / "Part.chpl").write_text("const value = 2;")
    assert (first.f(), belfry.load(source).f()) == (1, 2)


@pytest.mark.parametrize(
    "text, message",
    [
        ("export proc f() do return y;", "'y' undeclared"),
        ("export proc f(a: []) { }", "cannot be generic"),
        ("export proc f(ref x: int) { }", "return a new one instead"),
        ("export proc f(r: range) { }", "not supported yet: passing a 'range"),
        ("export proc f(a: [] int) where a.rank == 0 { }", "no ranks"),
    ],
)
def test_a_mistake_has_its_line(chapel, text, message):
    with pytest.raises(belfry.CompileError, match=message) as caught:
        chapel(f"// First.\n{text}")
    assert caught.value.line == 2


def test_a_module_that_cannot_start_raises(chapel):
    with pytest.raises(belfry.HaltError, match="too early"):
        chapel('halt("too early");')


def test_the_notebook_runs(chapel):
    notebook = nbformat.read(EXAMPLES / "libraries" / "mandelbrot.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=120)
    assert notebook.cells[-1].outputs[0].text == "The set's area is about 1.5\n"
