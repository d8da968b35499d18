"""Configures lit. BELFRY_BIN names the folder of the tools, and MLIR_SYS_220_PREFIX LLVM's."""

import os
import shlex
from pathlib import Path
from typing import Any

from lit.formats import ShTest

config: Any = globals()["config"]

tests = Path(__file__).resolve().parent
repository = tests.parents[1]
tools = Path(os.environ.get("BELFRY_BIN", repository / "target/release")).resolve()
llvm = Path(os.environ.get("MLIR_SYS_220_PREFIX", "/usr/lib/llvm-22"))

config.name = "belfry"
config.test_format = ShTest()
config.suffixes = [".mlir", ".chpl"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(repository / "target/lit")

config.environment["PATH"] = os.pathsep.join([str(llvm / "bin"), config.environment["PATH"]])
# These say where NVIDIA's pieces are.
for name in ["HOME", "XDG_DATA_HOME", "CHPL_CUDA_PATH"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

# A Chapel test as the optimisations meet it. Further passes may follow on the line.
passes = "--through=outline --canonicalize --cse --forward-values --canonicalize --cse"
config.substitutions.append(("%outlined", f"belfry --fast --emit=par %s | belfry-opt {passes}"))

for tool in ["belfry-opt", "belfry"]:
    config.substitutions.append((rf"(?<![\w./-]){tool}(?![\w./-])", shlex.quote(str(tools / tool))))
