"""A scholar's own gazetteer: a table of name, lat and lon."""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.core.ragged import bounds_of, owners_of
from toposcope.files.spreadsheets import POINT_COLUMNS, Row, read_rows
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match, named_entries, own_id

_COLUMNS = POINT_COLUMNS | {
    "name": ("place", "place name", "place_name", "placename", "toponym"),
    "aliases": ("alias", "alternate names", "alternate_names", "alternatenames", "variants"),
    "place_id": ("geonames_id", "geonameid", "geonames id"),
    "country": ("country code", "country_code"),
    "population": (),
}


def read_own_places(data: bytes, file_name: str) -> pa.Table:
    """The table's places as `NAMED_ENTRY` rows."""
    rows = read_rows(data, file_name, _COLUMNS, ("name", "lat", "lon"))
    if not rows:
        raise InputError(f"the gazetteer {file_name} has a header but no places")
    places = pa.Table.from_pylist([_entry(row) for row in rows])
    aliases = [re.split("[|;,]", row.text("aliases")) for row in rows]
    owners = owners_of(bounds_of([len(names) for names in aliases]))
    others = pa.array([name for names in aliases for name in names], pa.string())
    primary = named_entries(places, np.arange(len(rows)), places["name"].chunk(0), Match.PRIMARY)
    return pa.concat_tables([primary, named_entries(places, owners, others, Match.USUAL)])


def _entry(row: Row) -> dict[str, Any]:
    name, point = row.text("name"), row.point()
    if not name or not point:
        raise InputError(f"{row.where}: a place needs its name, lat and lon")
    return {
        "place_id": row.count("place_id") or own_id(name, *point),
        "name": name,
        "lat": point[0],
        "lon": point[1],
        "kind": "other",
        "feature_code": OWN_FEATURE_CODE,
        "country": row.text("country").upper() if len(row.text("country")) == 2 else "",
        "population": row.count("population") or 0,
    }
