"""A scholar's own gazetteer: a table of name, lat and lon, Pleiades' CSV, or Linked Places."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.core.ragged import bounds_of, owners_of
from toposcope.files.spreadsheets import POINT_COLUMNS, Row, read_rows
from toposcope.gazetteer import linked_places, pleiades
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match, named_entries, own_id
from toposcope.gazetteer.locating import located

_COLUMNS = {
    "name": ("place", "place name", "place_name", "placename", "toponym", "title"),
    "lat": (*POINT_COLUMNS["lat"], "representative_latitude", "reprLat"),
    "lon": (*POINT_COLUMNS["lon"], "representative_longitude", "reprLong"),
    "geowkt": ("wkt",),
    "aliases": ("alias", "alternate names", "alternate_names", "alternatenames", "variants"),
    "place_id": ("geonames_id", "geonameid", "geonames id"),
    "country": ("country code", "country_code", "ccodes"),
    "population": (),
    "radius_km": (),
    "fclasses": (),
    "location_precision": ("locationPrecision",),
}
_LANGUAGE_TAG = re.compile(r"@[A-Za-z]{2,3}(?:-\w+)*\s*$")
_LARGEST_EXTRACT = 1000  # With more places, a file from Pleiades is no selection for one corpus.


@dataclass(frozen=True)
class OwnPlaces:
    """A file's `NAMED_ENTRY` rows, and where it has places without a point."""

    entries: pa.Table
    unlocated: tuple[str, ...]


@lru_cache(8)
def read_own_places(data: bytes, file_name: str) -> OwnPlaces:
    """The places in a file's content. Each gets the country, state and county of its point."""
    rows = _rows(data, file_name)
    if not rows:
        raise InputError(f"the gazetteer {file_name} has no places")
    is_whole_pleiades = len(rows) > _LARGEST_EXTRACT and "location_precision" in rows[0].cells
    found = [(row, _entry(row)) for row in rows]
    entries = [entry for _, entry in found if entry]
    if not entries:
        raise InputError(f"{rows[0].where}: a place needs its lat and lon, and none here has them")
    if is_whole_pleiades:
        entries = [entry | pleiades.as_reference(row.text("id")) for row, entry in found if entry]
    places = located(pa.Table.from_pylist(entries))
    owners = owners_of(bounds_of([len(entry["aliases"]) for entry in entries]))
    others = pa.array([name for entry in entries for name in entry["aliases"]], pa.string())
    primary = named_entries(places, np.arange(len(places)), places["name"].chunk(0), Match.PRIMARY)
    named = pa.concat_tables([primary, named_entries(places, owners, others, Match.USUAL)])
    return OwnPlaces(named, tuple(row.where for row, entry in found if not entry))


def _rows(data: bytes, file_name: str) -> list[Row]:
    if linked_places.is_json(data):
        return linked_places.read_features(data, file_name)
    has_shapes = re.search(rb"(?i)\b(geo)?wkt\b", data[:4096].partition(b"\n")[0])
    required = ("name", "geowkt") if has_shapes else ("name", "lat", "lon")
    rows = read_rows(data, file_name, _COLUMNS, required)
    return [row for row in rows if row.text("name") not in pleiades.NO_TITLES]


def _entry(row: Row) -> dict[str, Any] | None:
    """The fields of `ENTRY` and the `aliases`, or None for a place without a point."""
    point, radius_km = row.point(), row.number("radius_km") or 0.0
    if not point and row.text("geowkt"):
        point, radius_km = linked_places.point_and_radius(row.text("geowkt"), row.where)
    if not point:
        return None
    title = _LANGUAGE_TAG.sub("", row.text("name"))
    name, *others = pleiades.names_in(title) if "location_precision" in row.cells else [title]
    if not name:
        raise InputError(f"{row.where}: a place needs its name")
    if not 0 <= radius_km < math.inf:
        raise InputError(f"{row.where}: radius_km {row.text('radius_km')!r} is not a distance")
    aliases = (_LANGUAGE_TAG.sub("", alias) for alias in re.split("[|;,]", row.text("aliases")))
    return {
        "place_id": row.count("place_id") or own_id(name, *point),
        "name": name,
        "aliases": [*others, *aliases],
        "lat": point[0],
        "lon": point[1],
        "kind": "town" if row.text("fclasses") == "P" else "other",
        "feature_code": OWN_FEATURE_CODE,
        "country": row.text("country").upper() if len(row.text("country")) == 2 else "",
        "admin1": "",
        "admin2": "",
        "population": row.count("population") or 0,
        "radius_km": radius_km,
    }
