"""The known places of the gazetteer that ships in the package. `tools/gazetteer` builds it.

Its millions of minor places are in an index, which `matching` reads.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from toposcope.core.arrays import Indices
from toposcope.core.ragged import ranges
from toposcope.gazetteer.entries import ENTRY, NAMED_ENTRY
from toposcope.gazetteer.grid import Grid

DATA = Path(__file__).parent / "data"


class StringBuffers(NamedTuple):
    """UTF-8 strings as Arrow holds them: string i is `data[bounds[i] : bounds[i + 1]]`."""

    bounds: Indices
    data: NDArray[np.uint8]


@cache
def entries() -> pa.Table:
    """Every entry, with the columns of `ENTRY`."""
    return _read("entries")


@cache
def names() -> pa.Table:
    """Every name, sorted by key: `key`, `match`, and `entry`, a row number of `entries()`."""
    return _read("names")


def outlines(place_ids: Iterable[int]) -> dict[int, Any]:
    """The shapely outlines of those places that have one. Rivers are lines."""
    import shapely

    shapes = _outlines()
    return {place: shapely.from_wkb(shapes[place]) for place in place_ids if place in shapes}


@cache
def cover(place_id: int, grid: Grid) -> Indices:
    """The cells that a place's outline touches. There are none if it has no outline."""
    outline = outlines([place_id]).get(place_id)
    return np.zeros(0, np.int64) if outline is None else grid.cover(outline)


def look_up(keys: pa.Array) -> tuple[Indices, pa.Table]:
    """The position in `keys` of each entry that bears one, and those `NAMED_ENTRY` rows."""
    first, last = key_ranges(keys)
    found = names().take(ranges(first, last - first))
    rows = entries().take(found["entry"])
    columns = [found["key"], found["match"], *(rows[name] for name in ENTRY.names)]
    return np.repeat(np.arange(len(keys)), last - first), pa.table(columns, schema=NAMED_ENTRY)


def key_ranges(keys: pa.Array) -> tuple[Indices, Indices]:
    """Where each key's rows start and end in `names()`."""
    return _search(names()["key"].chunk(0), keys)


def divisions_named(codes: pa.Array) -> pa.Array:
    """The name of each state or county by its code, such as US.TX or US.TX.453, or a null."""
    table = _divisions()
    first, last = _search(table["code"].chunk(0), codes)
    return table["name"].chunk(0).take(pa.array(first, mask=first == last))


def _search(known: pa.Array, keys: pa.Array) -> tuple[Indices, Indices]:
    from toposcope.gazetteer.bisection import bisect  # Maps read entries, and need no Numba.

    return bisect(string_buffers(known), string_buffers(keys))


@cache
def _divisions() -> pa.Table:
    return _read("divisions")


def _read(name: str) -> pa.Table:
    return pq.ParquetFile(DATA / f"{name}.parquet").read().combine_chunks()


@cache
def _outlines() -> dict[int, bytes]:
    table = _read("outlines")
    return dict(zip(table["place_id"].to_pylist(), table["outline"].to_pylist(), strict=True))


def string_buffers(strings: pa.Array) -> StringBuffers:
    """The bounds and the bytes of UTF-8 strings, without a copy."""
    _, bounds, data = strings.buffers()
    own_bounds = np.frombuffer(bounds, np.int32, len(strings) + 1, 4 * strings.offset)
    buffers = StringBuffers(own_bounds, np.frombuffer(data, np.uint8))
    for buffer in buffers:  # Numba compiles once for each mix of writable and read-only arguments.
        buffer.flags.writeable = False
    return buffers
