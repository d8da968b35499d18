"""Tests of the scripts, on a copy of them beside fake executables."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from run import SHAPES

BASELINES = """echo cuda >>"$LOG"
[ "$2" = --skip-plain ] || echo "$1 plain checksum 1.000000000000e+03 ms 4.0"
echo "$1 tuned checksum 1.000000000000e+03 ms 2.0"
"""


class SourcesTest(unittest.TestCase):
    def test_each_program_has_one_baseline(self) -> None:
        bench = Path(__file__).parent
        cuda = "".join(source.read_text() for source in bench.glob("baselines/*.cu"))
        programs = [source.stem for source in bench.glob("*.chpl")]
        self.assertCountEqual(re.findall(r'\{"(\w+)", ', cuda), programs)
        self.assertLessEqual(set(SHAPES), set(programs))


class HarnessTest(unittest.TestCase):
    def setUp(self) -> None:
        self.bench = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.bench)
        for script in ["build.py", "chart.py", "compile.py", "host.py", "run.py"]:
            shutil.copy(Path(__file__).with_name(script), self.bench)
        (self.bench / "baselines").mkdir()
        for source in ["dot.chpl", "nbody.chpl", "baselines/main.cu", "baselines/more.cu", "log"]:
            (self.bench / source).touch()
        self.fake("bin/nvidia-smi", "echo 'Fake Card, 580.1'")
        self.fake("build/baselines", BASELINES)

    def fake(self, name: str, script: str) -> None:
        path = self.bench / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def fake_program(self, name: str, checksum: str = "1000", ms: str = "3") -> None:
        if "/" not in name:
            (self.bench / f"{name}.chpl").touch()
        self.fake(
            f"build/{name}", f'echo $CHPL_GPU >>"$LOG"; echo checksum {checksum}; echo ms {ms}'
        )

    def fake_nvcc(self) -> None:
        self.fake("template", BASELINES)
        script = """[ $1 = --version ] && exit
            case $* in *main.o*more.o*-lcublas*) echo $4 >>"$LOG"; esac
            for out; do :; done; cp template "$out"
        """
        self.fake("bin/nvcc", script)

    def call(self, *arguments: str, status: int = 0) -> str:
        path = f"{self.bench / 'bin'}:{os.environ['PATH']}"
        finished = subprocess.run(
            [sys.executable, *arguments],
            cwd=self.bench,
            env={**os.environ, "PATH": path, "LOG": str(self.bench / "log")},
            capture_output=True,
            text=True,
            check=False,
        )
        output = finished.stdout + finished.stderr
        self.assertEqual(finished.returncode, status, output)
        self.assertNotIn("Traceback", output)
        return output

    def log(self) -> list[str]:
        return (self.bench / "log").read_text().split()

    def assert_row(self, output: str, row: str) -> None:
        self.assertIn(row.split(), [line.replace("|", " ").split() for line in output.splitlines()])

    def test_sides_alternate_and_medians_are_compared(self) -> None:
        # The log has 1, 3 and 5 lines at the three runs, so the times are 2, 10 and 26.
        self.fake_program("dot", ms='$(($(wc -l <"$LOG") * $(wc -l <"$LOG") + 1))')
        output = self.call("run.py")
        self.assertEqual(self.log(), ["nvidia", "cuda"] * 3)
        self.assertIn("Fake Card, driver 580.1", output)
        self.assert_row(output, "dot 10.000 4.000 2.000 2.50 5.00 ok")
        self.assertIn("Not built: nbody", output)

    def test_the_mean_is_geometric(self) -> None:
        self.fake_program("dot", ms="2")
        self.fake_program("nbody", ms="32")
        self.assert_row(self.call("run.py"), "geometric mean of 2 basics 2.00 4.00")

    def test_each_group_has_a_mean_and_the_worst_is_named(self) -> None:
        for name, ms in [("dot", "1"), ("nbody", "4"), ("cg", "128"), ("sort", "8")]:
            self.fake_program(name, ms=ms)
        self.fake_program("wave", checksum="1", ms="1000")
        output = self.call("run.py", status=1)
        self.assert_row(output, "geometric mean of 4 programs 2.00 4.00")
        self.assert_row(output, "geometric mean of 2 shapes 8.00 16.00")
        self.assert_row(output, "geometric mean of 2 basics 0.50 1.00")
        self.assertIn("Worst ratio: 64.00 (cg)", output)

    def test_the_baselines_run_once_on_request(self) -> None:
        self.fake_program("dot")
        output = self.call("run.py", "--baselines-once")
        self.assertEqual(self.log(), ["nvidia", "cuda", "nvidia", "nvidia"])
        self.assert_row(output, "dot 3.000 4.000 2.000 0.75 1.50 ok")

    def test_the_plain_variant_is_skipped_on_request(self) -> None:
        self.fake("build/baselines", f'echo $2 >>"$LOG"; {BASELINES}')
        self.fake_program("dot")
        output = self.call("run.py", "--skip-plain", "--save=results.ron")
        self.assertIn("--skip-plain", self.log())
        self.assert_row(output, "Program Belfry Tuned To tuned Checksum")
        self.assert_row(output, "dot 3.000 2.000 1.50 ok")
        chart = self.call("chart.py", "results.ron")
        self.assertIn(">1.50<", chart)
        self.assertNotIn("plain", chart)
        self.fake_program("dot", checksum="999")
        self.assertIn("belfry has checksum", self.call("run.py", "--skip-plain", status=1))

    def test_the_cost_of_checks_is_measured_on_request(self) -> None:
        self.fake_program("dot", ms="2")
        self.fake_program("checked/dot", ms="3")
        output = self.call("run.py", "--checked")
        self.assert_row(output, "dot 2.000 4.000 2.000 3.000 0.50 1.00 1.50 ok")
        self.fake_program("checked/dot", checksum="999")
        self.assertIn("checked has checksum", self.call("run.py", "--checked", status=1))

    def test_checksums_must_agree_within_the_programs_tolerance(self) -> None:
        cases = [
            ("dot", "1000.0000005", 0),
            ("dot", "1000.000002", 1),
            ("dot", "nan", 1),
            ("nbody", "1000.05", 0),
            ("nbody", "1000.2", 1),
            ("softmax", "1000.005", 0),
            ("softmax", "1000.02", 1),
            ("mandelbrot", "1000.005", 0),
            ("mandelbrot", "1000.02", 1),
        ]
        for name, checksum, status in cases:
            with self.subTest(name=name, checksum=checksum):
                self.fake_program(name, checksum)
                output = self.call("run.py", name, status=status)
                self.assertEqual("belfry has checksum" in output, status == 1)

    def test_a_program_that_fails_is_reported_and_the_rest_still_run(self) -> None:
        self.fake_program("nbody")
        cases = [("echo no GPU >&2; exit 1", "status 1:\nno GPU"), ("echo ms 1", "but got:\nms 1")]
        for script, message in cases:
            self.fake("build/dot", script)
            output = self.call("run.py", status=1)
            self.assertIn(message, output)
            self.assert_row(output, "dot FAILED")
            self.assert_row(output, "nbody 3.000 4.000 2.000 0.75 1.50 ok")

    def test_a_named_program_must_exist_and_be_built(self) -> None:
        self.fake_program("dot")
        self.assertIn("there are dot, nbody", self.call("run.py", "dog", status=2))
        self.assertIn("not built: nbody", self.call("run.py", "dot", "nbody", status=1))

    def test_results_are_saved_as_ron(self) -> None:
        self.fake_program("dot")
        (self.bench / "build/flags").write_text("--fast\n")
        self.call("run.py", "--runs=1", "--save=results.ron")
        expected = """(
            version: 2, card: "Fake Card, driver 580.1", flags: "--fast",
            programs: [ (
                name: "dot", problem: None,
                belfry: [(checksum: 1000.0, ms: 3.0)],
                plain: [(checksum: 1000.0, ms: 4.0)],
                tuned: [(checksum: 1000.0, ms: 2.0)],
            ), ],
        )"""
        self.assertEqual((self.bench / "results.ron").read_text().split(), expected.split())

    def test_the_chart_shows_saved_results_of_this_version_only(self) -> None:
        self.fake_program("dot")
        self.call("run.py", "--save=results.ron")
        chart = self.call("chart.py", "results.ron")
        for text in [">dot<", ">1.50<", ">2.00<", "Fake Card"]:
            self.assertIn(text, chart)
        (self.bench / "results.ron").write_text('(version: 0, card: "Old",)')
        self.assertIn("not results of version", self.call("chart.py", "results.ron", status=1))

    def test_the_charts_axis_takes_in_every_ratio(self) -> None:
        self.fake_program("dot", ms="0.2")
        self.fake_program("sort", ms="3000")
        self.call("run.py", "--save=results.ron")
        chart = self.call("chart.py", "results.ron")
        for text in [">0.0625<", ">2048<", ">1500.00<", ">Shapes<", ">Basics<"]:
            self.assertIn(text, chart)

    def test_the_chart_needs_a_correct_result(self) -> None:
        self.fake_program("dot", checksum="1")
        self.call("run.py", "--save=results.ron", status=1)
        self.assertIn("no program", self.call("chart.py", "results.ron", status=1))

    def test_the_compiles_of_the_shapes_are_timed_on_request(self) -> None:
        self.fake("bin/nvcc", "true")
        script = 'for out; do :; done; case $out in *.chpl) ;; *) cp bin/nvcc "$out"; esac'
        for compiler in ["bin/cc", "belfry"]:
            self.fake(compiler, script)
        command = ["compile.py", "--compiler=./belfry", "--runs=1"]
        for flags, expected in [([], ["jacobi"]), (["--shapes"], ["jacobi", *SHAPES])]:
            output = self.call(*command, *flags)
            self.assertEqual(re.findall(r"belfry (\w+)\.chpl", output), expected)

    def test_the_host_is_compared_with_c(self) -> None:
        (self.bench / "build/host").mkdir()
        self.fake("bin/gcc", "true")
        self.fake_program("host/twins", ms="4")
        for name in ["triad", "dot", "heat2d", "nbody"]:
            self.fake_program(f"host/{name}", ms="3")
        self.assert_row(self.call("host.py", "--runs=1"), "heat2d 4096 3 4 0.75")
        self.fake_program("host/nbody", checksum="1")
        self.assertIn("belfry has checksum", self.call("host.py", "--runs=1", status=1))

    def test_missing_baselines_are_built_once_for_each_version_of_their_source(self) -> None:
        self.fake_program("dot")
        self.fake_nvcc()
        (self.bench / "build/baselines").unlink()
        edits = [("main.cu", "a", 1), ("main.cu", "a", 1), ("more.cu", "b", 2), ("all.cuh", "c", 3)]
        for file, text, builds in edits:
            (self.bench / "baselines" / file).write_text(text)
            self.call("run.py")
            self.assertEqual(self.log().count("-arch=native"), builds)

    def test_a_program_that_does_not_compile_is_left_out(self) -> None:
        self.fake_program("nbody")
        self.fake_nvcc()
        script = "case $* in *nbody.chpl*) echo not yet; exit 1; esac; for out; do :; done"
        self.fake("belfry", f'{script}; echo "$@" | sed "s| /.*||" >"$out"')
        output = self.call("build.py", "--compiler=./belfry", "--gpu-arch=sm_80")
        self.assertIn("nbody: left out\n    belfry ended with status 1:\n    not yet", output)
        build = self.bench / "build"
        self.assertEqual(sorted(os.listdir(build)), ["baselines", "checked", "dot", "flags"])
        self.assertEqual((build / "dot").read_text(), "--fast --gpu=nvidia --gpu-arch=sm_80\n")
        self.assertEqual((build / "checked/dot").read_text(), "--gpu=nvidia --gpu-arch=sm_80\n")
        self.assertEqual(self.log(), ["-arch=sm_80"])
