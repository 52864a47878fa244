"""A published run of the books, for the benchmarks that only read one."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def books_run() -> Iterator[str]:
    """The folder that TOPOSCOPE_BOOKS_RUN names, or else that of a new run."""
    if given := os.environ.get("TOPOSCOPE_BOOKS_RUN"):
        yield given
        return
    from books import BOOKS  # Not before: a child's peak memory starts from its parent's.

    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "toposcope", "run", str(BOOKS), "--out", folder]
        subprocess.run(command, check=True, capture_output=True)
        yield folder
