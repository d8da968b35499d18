"""Libraries for C, as the wheel's command builds them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BELFRY = Path(sys.prefix, "bin", "belfry")
EXAMPLES = Path(__file__).parents[3] / "examples" / "libraries"

KINDS = """\
config const base = 1;
require "pair.h";
extern record pair { var a: int(32); var b: real; }
export proc offset(x: int) do return base + x;
export proc bump(ref x: real, p: pair) { x += p.b; return new pair(p.a + 1, x); }
export proc describe(name: string, at: (int, int)) do return (name + ":" + at(0): string, at(1) > 0);
export proc twice(data: bytes) do return data + data;
export proc fill(ref a: [] int) { a = 7; }
export proc fill(ref a: [] real) { a = 0.5; }
export proc square(n: int) do return [(i, j) in {1..n, 1..n}] 10 * i + j;
export proc fail(n: int) throws { if n == 0 then throw new Error("thrown"); writeln("bye"); halt("halted"); }
"""

CALLER = r"""
#include <stdio.h>
#include "kinds.h"
#include "other.h"
int main(int argc, char **argv) {
  chpl_library_init(argc, argv);
  chpl__init_kinds(0, 0);
  double x = 1;
  pair given = {1, 2.5}, made = bump(&x, given);
  describe_result text = describe("a", 3, 4);
  chpl_byte_buffer once = {0, (char *)"xy", 2}, doubled = twice(once);
  printf("%d %g %d %s %d %s\n", (int)offset(1), x, made.a, text.x0, text.x1, doubled.data);
  chpl_external_array numbers = chpl_make_external_array(8, 2);
  fill_int64_1d(&numbers);
  DLManagedTensorVersioned *table = square(2);
  printf("%d %d %d\n", (int)((int64_t *)numbers.elts)[1], (int)((int64_t *)table->dl_tensor.data)[2], (int)answer());
  const char *message;
  printf("%d ", fill_float64_1d_checked(&table->dl_tensor, &message) == CHPL_BAD_ARGUMENT);
  puts(message);
  table->deleter(table);
  chpl_library_finalize();
  printf("%d ", fail_checked(0, &message) == CHPL_THROWN);
  puts(message);
  fail(1);
}
"""


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, text=True, stdout=subprocess.PIPE).stdout


def test_the_example(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    run(tmp_path, BELFRY, "--library", "heat.chpl")
    run(tmp_path, "cc", "caller.c", "-Ilib", "-Llib", "-lheat", "-Wl,-rpath,lib", "-o", "caller")
    assert run(tmp_path, "./caller").splitlines()[:2] == [
        "The middle row has 6",
        "heat.chpl:14: error: halt reached - array index out of bounds",
    ]


@pytest.mark.parametrize("form, compiler", [("--dynamic", "c++"), ("--static", "cc")])
def test_two_libraries_and_every_kind_of_argument(tmp_path, form, compiler):
    files = {
        "kinds.chpl": KINDS,
        "second.chpl": "const value = 42; export proc answer() do return value;",
        "pair.h": "#pragma once\n#include <stdint.h>\ntypedef struct { int32_t a; double b; } pair;",
        "main.c": CALLER,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = ["--library", form, "--library-dir", "out"]
    run(tmp_path, BELFRY, *options, "kinds.chpl")
    run(tmp_path, BELFRY, *options, "--library-header", "other", "second.chpl")
    links = ["-Lout", "-lkinds", "-lsecond", "-lm", "-Wl,-rpath,out"]
    run(tmp_path, compiler, "-Wall", "-Werror", "-I.", "-Iout", "main.c", *links)
    outcome = subprocess.run(
        ["./a.out", "--base=10"], cwd=tmp_path, text=True, check=False, capture_output=True
    )
    assert outcome.stdout.splitlines() == [
        "11 3.5 2 a:3 1 xyxy",
        "7 21 42",
        "1 error: fill(): argument 'a' must have elements of float64, not of int64",
        "1 kinds.chpl:11: Error: thrown",
        "bye",
    ]
    assert (outcome.returncode, outcome.stderr) == (
        1,
        "kinds.chpl:11: error: halt reached - halted\n",
    )
