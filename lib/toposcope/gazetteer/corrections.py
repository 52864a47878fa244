"""A scholar's corrections: what a name means everywhere, in one document or in one mention."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.errors import InputError
from toposcope.core.quoting import unguarded
from toposcope.files.spreadsheets import POINT_COLUMNS, Row, read_rows
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import ENTRY, OWN_FEATURE_CODE, own_id
from toposcope.gazetteer.files import GazetteerFile
from toposcope.gazetteer.index import open_index
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.locating import codes_at
from toposcope.gazetteer.matching import MINOR_PLACES

_COLUMNS = POINT_COLUMNS | {
    "name": ("toponym", "text", "place name"),
    "doc_id": ("document", "doc", "doc id"),
    "place_id": ("geonames_id", "geonameid", "geonames id", "place id"),
    "start_char": ("start char", "offset"),
}
_NO_PLACE = ("none", "no place", "not a place", "no")


@dataclass(frozen=True)
class Correction:
    """`doc_id` is empty for every document, and `start_char` None for every mention in it.

    `entry` has the fields of `ENTRY`; None is no place.
    """

    name: str
    key: str
    doc_id: str
    entry: dict[str, Any] | None
    start_char: int | None = None


def read_corrections(path: str, gazetteers: Sequence[GazetteerFile]) -> tuple[Correction, ...]:
    """A row with neither a place nor a point, as in an unfinished draft, corrects nothing."""
    try:
        rows = correction_rows(Path(path).expanduser().read_bytes(), path)
    except OSError as error:
        raise InputError(f"cannot read the corrections {path}: {error.strerror}") from error
    if rows and not any({"place_id", "lat", "lon"} & row.cells.keys() for row in rows):
        raise InputError(f"{path} needs a place_id column, or lat and lon columns")
    rows = [row for row in rows if row.text("place_id") or row.point()]
    entries = _entries({place for row in rows if (place := _place_id(row))}, gazetteers)
    corrections: dict[tuple[str, str, int | None], Correction] = {}
    keys = name_keys([row.text("name") for row in rows]).to_pylist()
    for row, key in zip(rows, keys, strict=True):
        if not key:
            raise InputError(f"{row.where}: the name is missing")
        name, doc_id = unguarded(row.text("name")), unguarded(row.text("doc_id"))
        start = row.count("start_char")
        if start is not None and (start < 0 or not doc_id):
            raise InputError(f"{row.where}: one mention needs a doc_id, and a start_char from 0 up")
        new = Correction(name, key, doc_id, _entry(row, entries), start)
        if corrections.setdefault((key, doc_id, start), new).entry != new.entry:
            raise InputError(f"{row.where}: an earlier line says otherwise about {new.name}")
    return tuple(corrections.values())


def correction_rows(content: bytes, name: str) -> list[Row]:
    """The rows of a corrections file, under the columns' usual names."""
    return read_rows(content, name, _COLUMNS, ("name",))


def place_of(row: Row) -> int | str | None:
    """A row's `place_id`: a number, "none" for no place, or None if it is empty."""
    return "none" if row.text("place_id").lower() in _NO_PLACE else _place_id(row)


def applying(
    corrections: Sequence[Correction],
    doc_ids: Sequence[str],
    names: Sequence[str],
    starts: Sequence[int | None],
) -> list[int]:
    """For each name at its offset in its document, the position of its correction, or -1.

    The narrowest correction wins.
    """
    known = {(rule.key, rule.doc_id, rule.start_char): at for at, rule in enumerate(corrections)}
    keys = name_keys([name.removesuffix("'s").removesuffix("’s") for name in names]).to_pylist()
    found = zip(name_keys(names).to_pylist(), keys, doc_ids, starts, strict=True)
    scopes = (
        ((own, *scope) for scope in ((doc, start), (doc, None), ("", None)) for own in (key, bare))
        for key, bare, doc, start in found
    )
    return [next((known[scope] for scope in tried if scope in known), -1) for tried in scopes]


def _place_id(row: Row) -> int | None:
    return None if row.text("place_id").lower() in _NO_PLACE else row.count("place_id")


def _entry(row: Row, entries: dict[int, dict[str, Any]]) -> dict[str, Any] | None:
    if row.text("place_id").lower() in _NO_PLACE:
        return None
    place, point = _place_id(row), row.point()
    if point is None:
        if place not in entries:
            raise InputError(
                f"{row.where}: no gazetteer of this run has the place {place}; add its lat and lon"
            )
        return entries[place]
    own = dict.fromkeys(ENTRY.names, "") | {"population": 0, "fame": 0, "radius_km": 0.0}
    own |= {"name": row.text("name"), "kind": "other", "feature_code": OWN_FEATURE_CODE}
    own |= {"place_id": place or own_id(row.text("name"), *point), "obscurity": 0.0} | codes_at(
        *point
    )
    return entries.get(place or 0, own) | {"lat": point[0], "lon": point[1]}


def _entries(wanted: set[int], files: Sequence[GazetteerFile]) -> dict[int, dict[str, Any]]:
    """The user's small tables come first. A dump is read only for what nothing else has."""
    own = (table for file in files if file.content == "own places" for table in file.tables())
    dumps = (table for file in files if file.content == "places" for table in file.tables())
    found: dict[int, dict[str, Any]] = {}
    paths = [*(file.path for file in files if file.content == "index"), MINOR_PLACES]
    indexed = (open_index(path).places(np.array(list(wanted))) for path in paths)
    for tables in chain([own, [embedded.entries()]], indexed, [dumps]):
        for table in tables if wanted - found.keys() else ():
            rows = table.filter(pc.is_in(table["place_id"], pa.array(wanted, pa.int64())))
            for entry in rows.select(ENTRY.names).to_pylist():
                found.setdefault(entry["place_id"], entry)
    return found
