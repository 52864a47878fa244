"""The user's own list of cities, matched to the gazetteer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from toposcope.cities import towns
from toposcope.cities.city import City, LeftOut, Listed
from toposcope.cities.settings import MOST_ITEMS
from toposcope.cities.towns import Entry
from toposcope.core.errors import InputError
from toposcope.files.spreadsheets import POINT_COLUMNS, Row, read_rows
from toposcope.gazetteer.entries import Match, own_id
from toposcope.sphere import distance_km

CITY_COLUMNS = POINT_COLUMNS | {
    "name": ("city", "city name", "town", "place", "place name", "word", "label"),
    "state": ("admin1", "admin1 code", "state code", "state id", "state name", "st", "province"),
    "country": ("country code", "iso2"),
    "place_id": ("geonameid", "geonames id"),
    "population": ("pop",),
    "frequency": ("freq", "count"),
}
SAME_CITY_KM = 50
_RIVAL_SHARE = 0.05


def read_cities(file: str, country: str) -> list[Listed]:
    try:
        data = Path(file).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the cities in {file}: {error.strerror}") from error
    return cities_of(read_rows(data, file, CITY_COLUMNS, ("name",)), country)


def cities_of(rows: Sequence[Row], country: str = "") -> list[Listed]:
    """A city for each row. Names without coordinates are sought in `country`, if one is given."""
    if len(rows) > MOST_ITEMS:
        raise InputError(f"there are {len(rows):,} cities, and the limit is {MOST_ITEMS:,}")
    # Lists that are copied from Wikipedia have footnotes, as in "New York[d]".
    written = [re.sub(r"\[.*?\]", "", row.text("name")).split(",") for row in rows]
    names = [parts[0].strip() for parts in written]
    by_id = towns.entries_by_id([row.count("place_id") or 0 for row in rows])
    listed = []
    for row, name, parts, bearers in zip(
        rows, names, written, towns.entries_named(names, ["town"]), strict=True
    ):
        if not name:
            raise InputError(f"{row.where}: the city has no name")
        regions = [part.strip() for part in (*parts[1:], row.text("state"), row.text("country"))]
        # An id counts if it fits the rest of the row, since it may be the user's own numbering.
        entry = by_id.get(row.count("place_id") or 0)
        plausible = entry and (row.point() or not bearers or _bears(entry, bearers))
        fitting = _fitting([entry], row.point(), [], "") if entry and plausible else []
        fitting = fitting or _fitting(bearers, row.point(), regions, country)
        listed.append(_city(row, name, [region for region in regions if region], fitting))
    return listed


def _bears(entry: Entry, bearers: list[Entry]) -> bool:
    return any(bearer["place_id"] == entry["place_id"] for bearer in bearers)


def _fitting(
    bearers: list[Entry], point: tuple[float, float] | None, regions: list[str], country: str
) -> list[Entry]:
    if point:
        km = distance_km(*point, [e["lat"] for e in bearers], [e["lon"] for e in bearers])
        return [bearers[km.argmin()]] if len(km) and km.min() < SAME_CITY_KM else []
    within = [entry for entry in bearers if country in ("", entry["country"])]
    return [e for e in within if all(_lies_in(e, region) for region in regions if region)]


def _lies_in(entry: Entry, region: str) -> bool:
    by_code = region.upper() in (entry["admin1"], entry["country"])
    return by_code or any(
        (entry["country"], state) in _named(region) for state in ("", entry["admin1"])
    )


@cache
def _named(region: str) -> set[tuple[str, str]]:
    """The countries and states that bear a name."""
    (found,) = towns.entries_named([region], ["state", "country"])
    return {(e["country"], e["admin1"] if e["kind"] == "state" else "") for e in found}


def _city(row: Row, name: str, regions: list[str], fitting: list[Entry]) -> Listed:
    point = row.point()
    if fitting:
        city = towns.city_of(fitting[0])
        usual = [entry for entry in fitting if entry.get("match", 0) <= Match.USUAL] or fitting
        least = _RIVAL_SHARE * city.population
        if len({entry["place_id"] for entry in usual if entry["population"] > least}) > 1:
            note = f"taken to be {city.full_name}; give its state or coordinates if it is another"
            city = replace(city, note=note)
    elif point:
        place_id = row.count("place_id") or own_id(name, *point)
        city = City(place_id, name, *point, state=row.text("state"), country=row.text("country"))
    else:
        return LeftOut(", ".join([name, *regions]), "not in the gazetteer; give its lat and lon")
    lat, lon = point or (city.lat, city.lon)
    population, frequency = row.count("population") or city.population, row.number("frequency")
    return replace(
        city, name=name, lat=lat, lon=lon, population=population, frequency=frequency or 0.0
    )
