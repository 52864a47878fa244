"""A table's row as it stands in its file."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Record(NamedTuple):
    """A row's cells, or the `problem` that kept it from being read."""

    line: int
    cells: Sequence[Any]
    problem: str = ""


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()
