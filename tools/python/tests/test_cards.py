"""With CHPL_GPU=nvidia, on a real card, and with whichever of the three libraries are installed."""

import os
import runpy
from pathlib import Path

import belfry
import numpy
import pytest

pytestmark = pytest.mark.skipif(os.environ["CHPL_GPU"] != "nvidia", reason="it needs a card")


@pytest.fixture(scope="module")
def lib(chapel):
    return chapel("""
        export proc scale(ref a: [] real(32), factor: real(32)) { @assertOnGpu forall x in a do x *= factor; }
        export proc total(a: [] real(32)) where a.rank <= 2 do return + reduce a;
        export proc squares(a: [] real(32)) do return a * a;
        export proc shift(ref to: [] real(32), from: [] real(32)) { to = from; }
        export proc reach(ref a: [] real(32), k: int) { forall i in a.domain do a[i + k] = 1; }
        export proc gather(a: [] real(32), k: int) do return + reduce [i in a.domain] a[i * k % 99_999_999];
        export proc talk(a: [] real(32)) { forall x in a do if x == 2 then writeln(x); else if x > 2 then halt("x=", x); }
        export proc poke(ref a: [] real(32)) { a[1] = a[0] + 1; }
    """)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def test_torch_in_place(lib, torch):
    values = torch.arange(6.0, device="cuda")
    lib.scale(values[1:], 2)
    lib.shift(values[1:], values[:-1])
    lib.poke(values)
    assert values.tolist() == [0, 1, 2, 4, 6, 8]
    assert lib.total(values.reshape(2, 3).T) == lib.total(values.cpu()) == 21
    assert torch.from_dlpack(lib.squares(values)).tolist() == [0, 1, 4, 16, 36, 64]
    with pytest.raises(TypeError, match="argument 'a' .*detach"):
        lib.total(values.requires_grad_())


def test_cupy_in_place(lib, cupy):
    values = cupy.arange(4, dtype="float32")
    lib.scale(values, 3)
    assert values.tolist() == [0, 3, 6, 9]
    assert lib.total(values[::-2]) == 12
    assert cupy.from_dlpack(lib.squares(values)).tolist() == [0, 9, 36, 81]
    assert cupy.asarray(lib.squares(values)).tolist() == [0, 9, 36, 81]


def test_jax_is_only_read(lib):
    jnp = pytest.importorskip("jax.numpy")
    values = jnp.arange(4, dtype="float32") + 1
    assert lib.total(values) == 10
    assert jnp.from_dlpack(lib.squares(values)).tolist() == [1, 4, 9, 16]
    for array in [values, numpy.asarray(values)]:
        with pytest.raises(TypeError, match="argument 'a' is read-only"):
            lib.scale(array, 2)


def test_a_call_follows_torchs_stream(lib, torch):
    values = torch.zeros(1000, device="cuda")
    # The first launch of any kernel waits for the whole card.
    assert lib.total(values.add_(0)) == 0
    with torch.cuda.stream(torch.cuda.Stream()):
        for step in range(1, 4):
            torch.cuda._sleep(200_000_000)
            assert lib.total(values.add_(1)) == 1000 * step


def test_a_call_follows_cupys_stream(lib, cupy):
    source = 'extern "C" __global__ void late(float *a) { for (long t = clock64(); clock64() < t + 200000000;); *a += 1; }'
    late, values = cupy.RawKernel(source, "late"), cupy.zeros(1000, "float32")
    assert lib.total(values) == 0
    with cupy.cuda.Stream(non_blocking=True):
        for step in range(1, 4):
            late((1,), (1,), (values,))
            assert lib.total(values) == step


def test_a_kernel_fails_and_the_card_goes_on(lib, torch, capsys):
    values = torch.ones(100_000, device="cuda")
    for _ in range(3):
        for call, line in [(lambda: lib.reach(values, 1), 5), (lambda: lib.gather(values, 2), 6)]:
            with pytest.raises(belfry.HaltError, match="out of bounds") as caught:
                call()
            assert caught.value.line == line
            assert lib.total(values) == values.sum().item() == 100_000
        with pytest.raises(belfry.HaltError, match="x=3.0"):
            lib.talk(values * 3)
        lib.talk(values[:2] * 2)
        assert capsys.readouterr().out == "2.0\n2.0\n"


def test_the_callers_context_is_restored(lib, cupy):
    values, driver = cupy.ones(4, "float32"), cupy.cuda.driver
    result, context = lib.squares(values), driver.ctxGetCurrent()
    driver.ctxSetCurrent(0)
    try:
        assert lib.total(result) == 4
        del result
        assert driver.ctxGetCurrent() == 0
    finally:
        driver.ctxSetCurrent(context)


def test_results_are_freed_on_the_card(lib, torch):
    values = torch.ones(10_000, device="cuda")

    def used(calls):
        for _ in range(calls):
            torch.from_dlpack(lib.squares(values))
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return numpy.array([4096 * pages, -torch.cuda.mem_get_info()[0]])

    before = used(1000)
    assert (used(100_000) - before < 1 << 20).all()


def test_the_autograd_example(lib, torch, capsys):
    runpy.run_path(Path(__file__).parents[3] / "examples" / "libraries" / "softplus.py")
    assert capsys.readouterr().out == "The gradient is right: True\n"
