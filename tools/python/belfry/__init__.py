"""Calls Chapel from Python.

heat = belfry.load("heat.chpl")
heat.step(u, rate=0.2)
"""

import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

__all__ = ["ChapelError", "CompileError", "HaltError", "load"]

_COMPILER = Path(__file__).parent / "bin" / "belfry"
# A library is never unloaded, so each is loaded once.
_loaded: dict[bytes, ModuleType] = {}


class _Located(Exception):
    file: str | None = None
    line: int | None = None


class ChapelError(_Located):
    """An error that an exported procedure has thrown, at `file` and `line`."""


class HaltError(ChapelError):
    """A halt, or a check that has failed."""


class CompileError(_Located):
    """All that the compiler has to say. `file` and `line` are those of the first error."""


def load(
    source: str | os.PathLike[str], /, *, flags: Sequence[str] = (), **configs: object
) -> ModuleType:
    """Compiles a Chapel file, unless it is in the cache, and returns its exports as a module.

    It is optimised for this machine, and has its checks unless `flags` has "--fast". Any other
    keyword argument sets a config.
    """
    return _load(Path(source), flags, configs, folder=None)


def _load(
    source: Path, flags: Sequence[str], configs: dict[str, object], folder: str | None
) -> ModuleType:
    if isinstance(flags, str):
        raise TypeError(f"flags must be a list, such as {flags.split()}")
    name = re.sub(r"^(?=\d)|\W", "_", source.stem, flags=re.ASCII)
    settings = [f"-s{config}={_literal(value)}" for config, value in configs.items()]
    with tempfile.TemporaryDirectory(prefix="belfry-") as scratch:
        output = ["--library-python", "--reuse", "--library-dir", scratch, "-o", name]
        options = ["-O", "--target-cpu=native", "--detailed-errors", *flags, *settings, *output]
        _compile([*options, "--", str(source)], folder)
        library = Path(scratch, f"{name}.abi3.so")
        key = hashlib.sha256(library.read_bytes()).digest()
        if key not in _loaded:
            _loaded[key] = _imported(name, library)
    return _loaded[key]


def _compile(arguments: list[str], folder: str | None) -> None:
    # A notebook asks for colours, which would end up in the message.
    plain = {**os.environ, "NO_COLOR": "1"}
    outcome = subprocess.run(
        [_COMPILER, *arguments],
        cwd=folder,
        env=plain,
        check=False,
        capture_output=True,
        errors="replace",
    )
    print(outcome.stdout, end="")
    if outcome.returncode != 0:
        error = CompileError(outcome.stderr.rstrip())
        if place := re.search(r"^(.+?):(\d+): error: ", outcome.stderr, re.MULTILINE):
            error.file, error.line = place[1], int(place[2])
        raise error
    if outcome.stderr:
        warnings.warn(outcome.stderr.rstrip(), stacklevel=4)


def _imported(name: str, library: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, library)
    assert spec is not None
    # Python lists an extension as it loads it, where it would hide another module of that name.
    hidden = sys.modules.pop(name, None)
    try:
        module = importlib.util.module_from_spec(spec)
    finally:
        sys.modules.pop(name, None)
        if hidden is not None:
            sys.modules[name] = hidden
    module.chpl_setup()
    return module


def _literal(value: Any) -> str:
    """As Chapel writes it."""
    if hasattr(value, "item"):
        value = value.item()
    match value:
        case bool():
            return str(value).lower()
        case int() | float():
            return repr(value)
        case complex():
            return f"({value.real!r} + {value.imag!r} * 1.0i)"
        case str() | os.PathLike():
            escaped = re.sub(r'["\\]', r"\\\g<0>", str(value)).replace("\n", r"\n")
            return f'"{escaped}"'
        case tuple():
            return f"({''.join(_literal(part) + ',' for part in value)})"
    raise TypeError(f"a config cannot be a {type(value).__name__}")


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext belfry` calls."""
    from .magic import run_cell

    def belfry(line: str, cell: str) -> None:
        """Compiles a cell of Chapel with any flags on this line, and defines its exports."""
        shell.push(run_cell(line, cell))

    shell.register_magic_function(belfry, magic_kind="cell")


def main() -> NoReturn:
    """The command `belfry`."""
    # A program looks there for the extra `mpi`.
    os.environ.setdefault("VIRTUAL_ENV", sys.prefix)
    os.execv(_COMPILER, [str(_COMPILER), *sys.argv[1:]])
