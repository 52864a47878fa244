"""Cities from the embedded gazetteer: the most populous, and what they are also called."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.cities.city import City
from toposcope.core.errors import InputError
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.keys import name_keys
from toposcope.sphere import distance_km

Entry = Mapping[str, Any]

# Sections of towns, localities, and places that are historical, abandoned or destroyed.
_NO_CITIES = ("PPLX", "PPLL", "PPLS", "PPLH", "PPLCH", "PPLQ", "PPLW")
_WRONG_POPULATION = (4300488,)  # GeoNames gives Meads, a hamlet in Kentucky, 288,649 people.
_HAS_BOROUGHS = 1_000_000
# People per square km, from which a city's radius is guessed. Where GeoNames gives a US city no
# county, it spans several, as New York does. Other cities are taken to be compact, because it is
# better to keep an outer borough than to lose a neighbouring city.
_DENSITY_ACROSS_COUNTIES, _DENSITY = 6_000, 20_000


def most_populous(country: str, count: int) -> list[City]:
    """The largest cities of a country, given by its code, or of the world."""
    towns = embedded.entries().filter(
        (pc.field("kind") == "town")
        & (pc.field("population") > 0)
        & ~pc.field("feature_code").isin(_NO_CITIES)
        & ~pc.field("place_id").isin(_WRONG_POPULATION)
        & ((pc.field("country") == country) if country else pc.scalar(True))
    )
    ranked = towns.sort_by([("population", "descending"), ("place_id", "ascending")])
    entries = (entry for batch in ranked.to_batches(256) for entry in batch.to_pylist())
    return [city_of(entry) for entry in islice(_whole_cities(entries), count)]


def _whole_cities(entries: Iterator[Entry]) -> Iterator[Entry]:
    larger: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        neighbours = larger[entry["country"], entry["admin1"]]
        if not any(_is_part(entry, city) for city in neighbours):
            neighbours.append(entry)
            yield entry


def _is_part(town: Entry, city: Entry) -> bool:
    """Whether a town is a borough of a larger city, or is that city under a longer name."""
    if city["admin2"] not in ("", town["admin2"]):
        return False
    rest = town["name"].removeprefix(city["name"])
    if rest != town["name"] and re.match(r"-| \d", rest):  # Lexington-Fayette, or Lyon 03.
        radius = 15.0
    elif city["population"] >= _HAS_BOROUGHS:
        spans = city["country"] == "US" and not city["admin2"]
        density = _DENSITY_ACROSS_COUNTIES if spans else _DENSITY
        radius = np.sqrt(city["population"] / density / np.pi)
    else:
        return False
    return bool(distance_km(town["lat"], town["lon"], city["lat"], city["lon"]) < radius)


def city_of(entry: Entry) -> City:
    own = ("place_id", "name", "lat", "lon", "admin1", "country", "population")
    state = _state_names().get((entry["country"], entry["admin1"]), "")
    return City(**{name: entry[name] for name in own}, state=state)


@cache
def _state_names() -> dict[tuple[str, str], str]:
    states = embedded.entries().filter(pc.field("kind") == "state").to_pylist()
    return {(state["country"], state["admin1"]): state["name"] for state in states}


def entries_by_id(place_ids: Sequence[int]) -> dict[int, Entry]:
    found = embedded.entries().filter(pc.field("place_id").isin(pa.array(place_ids, pa.int64())))
    return {entry["place_id"]: entry for entry in found.to_pylist()}


def entries_named(names: Sequence[str], kinds: Sequence[str]) -> list[list[Entry]]:
    """For each name, the entries that bear it: by a usual name first, and then by size."""
    found: list[list[Entry]] = [[] for _ in names]
    positions, rows = embedded.look_up(name_keys(names))
    rows = rows.append_column("position", pa.array(positions))
    for entry in rows.filter(pc.field("kind").isin(kinds)).to_pylist():
        found[entry["position"]].append(entry)
    return [
        sorted(own, key=lambda e: (e["match"] > Match.USUAL, -e["population"])) for own in found
    ]


def country_code(written: str) -> str:
    """The ISO code of a country given by code or name. The world's is empty."""
    if written.strip().lower() in ("world", "all"):
        return ""
    countries = embedded.entries().filter(pc.field("kind") == "country")
    if written.strip().upper() in countries["country"].to_pylist():
        return written.strip().upper()
    for country in entries_named([written], ["country"])[0]:
        return str(country["country"])
    raise InputError(f"there is no country {written!r}; give a code such as DE, a name, or world")


def usual_keys(cities: Sequence[City]) -> dict[int, list[str]]:
    """The keys of each place's well-known names: `newyork` as well as `newyorkcity`."""
    ids = embedded.entries()["place_id"].to_numpy()
    rows = pa.array(np.flatnonzero(np.isin(ids, [city.place_id for city in cities])))
    names = embedded.names().filter(
        pc.field("entry").isin(rows) & (pc.field("match") <= int(Match.USUAL))
    )
    keys = defaultdict(list)
    for name in names.to_pylist():
        keys[int(ids[name["entry"]])].append(name["key"])
    return keys
