"""The cell magic `%%belfry`."""

import os
import shlex
import tempfile
from pathlib import Path
from types import BuiltinFunctionType

from . import _load


def run_cell(line: str, cell: str) -> dict[str, object]:
    """Returns the cell's exports. Its other statements run now, unless they have before."""
    with tempfile.TemporaryDirectory(prefix="belfry-") as folder:
        # With the magic's own line, the numbers of the others are those that the notebook shows.
        Path(folder, "cell.chpl").write_text(f"\n{cell}", encoding="utf-8")
        flags = ["-M", os.getcwd(), "-I", os.getcwd(), *shlex.split(line)]
        module = _load(Path("cell.chpl"), flags, {}, folder)
    return {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, BuiltinFunctionType) and not name.startswith("chpl_")
    }
