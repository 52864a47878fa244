"""An index of millions of names that is mapped and not loaded.

It is one Parquet file with a row for each name of each place, sorted by the name's sound code. So
one small row group holds every namesake and respelling of a name, with all that is known of them.
"""

import base64
import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from toposcope.core.arrays import Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import ranges
from toposcope.gazetteer.entries import NAMED_ENTRY
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.sounds import sound_codes

_FORMAT = b"toposcope.index.1"  # The key of the metadata that holds the divisions.
_GROUP_ROWS, _GROUPS_AT_ONCE = 4096, 64
_SORTING: dict[str, Any] = {"memory_limit": "1GB", "threads": 2}  # More threads need more memory.
_DIVISION = ["country", "admin1", "admin2"]
# A point is stored as whole steps from its division's middle, and a key only if it is not the
# name's own: both are what makes a row fit into some 14 bytes.
_ROW = pa.schema(
    [
        ("sound", pa.int64()),
        ("key", pa.string()),
        ("division", pa.int32()),
        ("north", pa.int32()),
        ("east", pa.int32()),
        *(field for field in NAMED_ENTRY if field.name not in ("key", "lat", "lon", *_DIVISION)),
    ]
)
_SPLIT = ("sound", "division", "north", "east", "place_id", "population", "radius_km")


class NameIndex:
    """An open index. Use `open_index`, which keeps it open."""

    def __init__(self, path: Path) -> None:
        self._file = pq.ParquetFile(path, memory_map=True, pre_buffer=False)
        described = self._file.metadata
        if _FORMAT not in (described.metadata or {}):
            raise InputError(f"{path} is no index that `toposcope gazetteer fetch` has made")
        divisions = pa.BufferReader(base64.b64decode(described.metadata[_FORMAT]))
        self._divisions = pq.ParquetFile(divisions).read().combine_chunks()
        groups = map(described.row_group, range(described.num_row_groups))
        limits = [(s.min, s.max) for s in (group.column(0).statistics for group in groups)]
        self._first, self._last = np.array(limits, np.int64).reshape(-1, 2).T

    def sounding_like(self, sounds: Indices) -> Iterator[pa.Table]:
        """The `NAMED_ENTRY` rows whose keys have one of these codes, with their `sound`."""
        sounds = np.unique(sounds)
        starts = np.searchsorted(self._last, sounds)
        ends = np.searchsorted(self._first, sounds, "right")
        return self._rows(np.unique(ranges(starts, ends - starts)).tolist(), "sound", sounds)

    def places(self, place_ids: Indices) -> Iterator[pa.Table]:
        """The rows of some places. This reads the whole index."""
        return self._rows(range(len(self._first)), "place_id", place_ids)

    def _rows(self, groups: Iterable[int], column: str, values: Indices) -> Iterator[pa.Table]:
        for some in batched(groups, _GROUPS_AT_ONCE, strict=False):
            rows = self._file.read_row_groups(some, use_threads=False)
            rows = rows.filter(pc.is_in(rows[column], pa.array(values, pa.int64())))
            if len(rows):
                yield self._decoded(rows.combine_chunks().to_batches()[0])

    def _decoded(self, rows: pa.RecordBatch) -> pa.Table:
        division = self._divisions.take(rows["division"])
        columns = {name: rows[name] for name in rows.column_names}
        columns |= {name: division[name] for name in _DIVISION}
        for degrees, offset in (("lat", "north"), ("lon", "east")):
            folded = rows[offset].to_numpy()
            steps = division[degrees].to_numpy() + (folded >> 1 ^ -(folded & 1))
            columns[degrees] = (steps / division["steps"].to_numpy()).round(5)
        is_own = pc.equal(rows["key"], "")
        own_keys = name_keys(rows["name"].filter(is_own))
        columns["key"] = pc.replace_with_mask(rows["key"], is_own, own_keys)
        return pa.table({name: columns[name] for name in (*NAMED_ENTRY.names, "sound")})


def open_index(path: Path) -> NameIndex:
    """The index at a path. It is opened again only if the file has changed."""
    return _opened(path, path.stat().st_mtime_ns)


@lru_cache(16)
def _opened(path: Path, _modified: int) -> NameIndex:
    return NameIndex(path)


def write_index(
    tables: Iterable[pa.Table], path: Path, steps: int = 100_000, compression_level: int = 6
) -> int:
    """Index `NAMED_ENTRY` rows, with points in `steps` to a degree, and return how many names.

    The rows are sorted on disk beside `path`, which appears only once it is whole.
    """
    import duckdb

    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".indexing-") as folder:
        unsorted, draft = Path(folder, "unsorted"), Path(folder, "draft")
        with pq.ParquetWriter(unsorted, _sounded(NAMED_ENTRY.empty_table()).schema) as writer:
            for table in tables:
                writer.write_table(_sounded(table))
        with duckdb.connect(config=_SORTING | {"temp_directory": folder}) as database:
            database.read_parquet(str(unsorted)).create_view("names")
            database.execute(_DIVISIONS, {"steps": steps})
            divisions = database.sql("FROM divisions ORDER BY number").to_arrow_table()
            rows = database.sql(_SORTED).to_arrow_reader(_GROUP_ROWS * _GROUPS_AT_ONCE)
            count = _write(rows, divisions, draft, compression_level)
        draft.replace(path)
    return count


_DIVISIONS = """
    CREATE TABLE divisions AS
    SELECT row_number() OVER (ORDER BY country, admin1, admin2) - 1 AS number,
        country, admin1, admin2, $steps AS steps,
        round((min(lat) + max(lat)) / 2 * $steps)::INT AS lat,
        round((min(lon) + max(lon)) / 2 * $steps)::INT AS lon
    FROM names GROUP BY country, admin1, admin2
"""
_SORTED = """
    CREATE MACRO folded(n) AS CASE WHEN n < 0 THEN -2 * n - 1 ELSE 2 * n END;
    SELECT names.*, number AS division,
        folded(round(names.lat * steps)::INT - divisions.lat) AS north,
        folded(round(names.lon * steps)::INT - divisions.lon) AS east
    FROM names JOIN divisions USING (country, admin1, admin2)
    ORDER BY sound, key, name, division, place_id, match
"""


def _sounded(table: pa.Table) -> pa.Table:
    keys = table["key"].combine_chunks()
    is_own = pc.equal(keys, name_keys(table["name"].combine_chunks()))
    table = table.set_column(table.column_names.index("key"), "key", pc.if_else(is_own, "", keys))
    return table.append_column("sound", [sound_codes(keys)])


def _without_repeats(rows: pa.RecordBatch) -> pa.RecordBatch:
    """A dump lists most names again as alternate names. The strongest match comes first."""
    is_new = np.diff(rows["place_id"].to_numpy(), prepend=0) != 0
    is_new[1:] |= np.asarray(pc.not_equal(rows["key"][1:], rows["key"][:-1]))
    return rows.filter(is_new)


def _write(batches: Iterable[pa.RecordBatch], divisions: pa.Table, path: Path, level: int) -> int:
    packed, count = pa.BufferOutputStream(), 0
    pq.write_table(divisions.drop_columns("number"), packed, compression="zstd")
    schema = pa.schema(field.with_nullable(False) for field in _ROW)
    with pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        compression_level=level,
        use_dictionary=["kind", "feature_code", "match", "obscurity", "fame"],
        column_encoding=dict.fromkeys(_SPLIT, "BYTE_STREAM_SPLIT")
        | dict.fromkeys(("key", "name"), "DELTA_BYTE_ARRAY"),
        write_statistics=["sound"],
        write_page_index=False,
        store_schema=False,
    ) as writer:
        for batch in map(_without_repeats, batches):
            writer.write_batch(batch.select(schema.names).cast(schema), _GROUP_ROWS)
            count += len(batch)
        writer.add_key_value_metadata({_FORMAT: base64.b64encode(packed.getvalue())})
    return count
