"""A library shares its process politely."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import belfry
import numpy
import pytest

SOURCE = """
    export proc stop(n: int) { if n > 0 then halt("at ", n); }
    export proc throwing(n: int): int throws { throw new IllegalArgumentError("no " + n: string); }
    export proc insisting() { try! throwing(1); }
    export proc reach(ref a: [] int, k: int) { forall i in a.domain do a[i + k] = i; }
    export proc kernel(k: int) {
      var total: int;
      on here.gpus[0] {
        var a: [0..<1000] int = 1;
        total = + reduce [i in 0..<1000] a[i + k];
      }
      return total;
    }
    export proc talking(k: int) { on here.gpus[0] do forall i in 1..9 do if i == k then halt("i=", i); }
    export proc stranded() {
      var never: sync int, flag: atomic bool;
      cobegin { never.readFE(); flag.waitFor(true); halt("alone"); }
    }
    iter upTo(n: int): int { if n < 0 then halt("deep"); for i in upTo(n - 1) do yield i; }
    export proc nested() { for (i, j) in zip(upTo(3), upTo(3)) do writeln(i); }
    export proc quit() { exit(3); }
    export proc say(text: string) { use IO; writeln(text); stderr.writeln("!"); write("end"); }
    export proc depth(n: int): int { var pad: 64 * int; pad(n % 64) = 1; return if n == 0 then 0 else depth(n - 1) + pad(n % 64); }

    var gate: sync int;
    export proc take() do return gate.readFE();
    export proc give(n: int) { gate.writeEF(n); }
    export proc tasks(n: int) { var s: sync int; sync { begin s.writeEF(n); begin s.readFE(); } return + reduce (1..n); }
"""


@pytest.fixture(scope="module")
def lib(chapel):
    return chapel(SOURCE)


@pytest.mark.parametrize(
    "call, kind, line, text",
    [
        (lambda lib: lib.stop(4), belfry.HaltError, 1, "halt reached - at 4"),
        (lambda lib: lib.throwing(2), belfry.ChapelError, 2, "IllegalArgumentError: no 2"),
        (lambda lib: lib.insisting(), belfry.HaltError, 2, "uncaught IllegalArgumentError"),
        (lambda lib: lib.reach(numpy.zeros(9999, int), 1), belfry.HaltError, 4, "index was 9999"),
        (lambda lib: lib.kernel(1), belfry.HaltError, 9, "index was 1000"),
        (lambda lib: lib.talking(3), belfry.HaltError, 13, "halt reached - i=3"),
        (lambda lib: lib.stranded(), belfry.HaltError, 16, "halt reached - alone"),
        (lambda lib: lib.nested(), belfry.HaltError, 18, "halt reached - deep"),
    ],
)
def test_a_failure_is_an_exception_and_the_next_call_works(lib, call, kind, line, text):
    for _ in range(3):
        with pytest.raises(kind, match=text) as caught:
            call(lib)
        assert (caught.type, caught.value.line) == (kind, line)
        assert caught.value.file.endswith(".chpl")
        assert (lib.kernel(0), lib.tasks(100), lib.talking(0)) == (1000, 5050, None)


def test_exit_is_pythons(lib):
    with pytest.raises(SystemExit, match="3"):
        lib.quit()


def test_output_goes_to_pythons_streams(lib, capsys):
    lib.say("é")
    assert capsys.readouterr() == ("é\nend", "!\n")


def test_a_call_has_a_large_stack(lib):
    assert lib.depth(100_000) == 100_000


def test_a_call_that_waits_lets_other_threads_run(lib):
    with ThreadPoolExecutor(1) as pool:
        taken = pool.submit(lib.take)
        lib.give(5)
        assert taken.result(timeout=20) == 5


def test_a_failure_ends_only_its_own_call(lib):
    def work(k):
        values = numpy.zeros(5000, int)
        try:
            lib.reach(values, k % 2)
        except belfry.HaltError:
            return None
        return int(values.sum()) + lib.kernel(0)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == [4999 * 2500 + 1000, None] * 100


def test_libraries_have_their_own_variables(chapel):
    text = "config var count = 0; export proc next() { count += 1; return count; }"
    first, second = chapel(text), chapel(text, count=10)
    assert [first.next(), second.next(), first.next()] == [1, 11, 2]


def test_no_signal_is_taken(chapel):
    def caught():
        with open("/proc/self/status") as status:
            mask = next(int(it.split()[1], 16) for it in status if it.startswith("SigCgt"))
        return [number for number in range(1, signal.SIGRTMIN - 2) if mask >> (number - 1) & 1]

    before = caught()
    chapel("export proc work() do return + reduce [i in 1..100_000] sin(i);").work()
    assert caught() == before


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_threads_of_its_own(lib):
    lib.tasks(10)
    if (child := os.fork()) == 0:
        threading.Timer(20, os._exit, [2]).start()
        os._exit(int(lib.tasks(100_000) != 5_000_050_000))
    assert os.waitpid(child, 0)[1] == 0


def test_a_module_needs_no_package_and_shows_one_symbol(tmp_path):
    (tmp_path / "alone.chpl").write_text("config const n = 1; export proc f() do return n;")
    command = os.path.join(sys.prefix, "bin", "belfry")
    subprocess.run([command, "--library-python", "alone.chpl"], cwd=tmp_path, check=True)
    assert "def f() -> int: ..." in (tmp_path / "lib/alone.pyi").read_text()
    listing = subprocess.check_output(
        ["nm", "-Dj", "--defined-only", tmp_path / "lib/alone.abi3.so"]
    )
    assert listing.split() == [b"PyInit_alone"]
    script = (
        "import alone, pickle; alone.chpl_setup(n=4); print(pickle.loads(pickle.dumps(alone.f))())"
    )
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path / "lib")
    assert printed == b"4\n"
