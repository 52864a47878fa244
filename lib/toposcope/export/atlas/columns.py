"""Tables as the page reads them: column by column, and cut into chunks by an ascending column."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Counts

type Chunk = tuple[str, Any]  # A name, and what JSON can hold.


def columns_of(table: pa.Table) -> dict[str, Any]:
    """Each column as a list or an array. Numbers keep four decimals."""
    return {name: _values(table[name]) for name in table.column_names}


def _values(column: pa.ChunkedArray) -> Any:
    if pa.types.is_floating(column.type):
        return column.to_numpy().astype(float).round(4)  # A null is NaN here, and null in JSON.
    if pa.types.is_primitive(column.type) and not column.null_count:
        return column.to_numpy()
    return column.to_pylist()


def percents(shares: pa.ChunkedArray) -> Counts:
    """Whole percents, rounded down so that a filter for 80% passes no 79.6%."""
    return np.asarray(np.nan_to_num(shares.to_numpy()) * 100 + 1e-5).astype(np.int8)


def counted_by(rows: pa.Table) -> pa.Table:
    """The distinct rows in ascending order, each with its `count`."""
    counts = rows.group_by(rows.column_names).aggregate([([], "count_all")])
    ordered = counts.sort_by([(name, "ascending") for name in rows.column_names])
    return ordered.rename_columns({"count_all": "count"})


def first_owners(owners: pa.ChunkedArray, rows: int) -> list[int]:
    """The first owner of each chunk of about so many rows. No owner is split between two."""
    return sorted({0, *owners.to_numpy()[::rows].tolist()})


def chunks_by_owner(kind: str, rows: pa.Table, owner: str, firsts: list[int]) -> Iterator[Chunk]:
    """The chunks `kind-0`, `kind-1` and so on, which start at the owners in `firsts`."""
    bounds = [*np.searchsorted(rows[owner].to_numpy(), firsts).tolist(), len(rows)]
    for number, (low, high) in enumerate(pairwise(bounds)):
        yield f"{kind}-{number}", columns_of(rows[low:high])
