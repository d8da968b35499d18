"""These test the installed wheel. Those in `test_cards.py` need a GPU, and the others emulate one."""

import itertools
import os
import textwrap

import belfry
import pytest

os.environ.setdefault("CHPL_GPU", "cpu")
os.environ.setdefault("BELFRY_QUIET", "true")


@pytest.fixture(scope="session")
def chapel(tmp_path_factory):
    """Loads a library from its text, whose first line is line 1."""
    folder, numbers = tmp_path_factory.mktemp("sources"), itertools.count()
    os.environ["XDG_CACHE_HOME"] = str(folder)

    def load(text, **options):
        source = folder / f"library{next(numbers)}.chpl"
        source.write_text(textwrap.dedent(text).lstrip("\n"))
        return belfry.load(source, **options)

    return load
