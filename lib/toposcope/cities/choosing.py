"""Which cities an analysis is about, and which of them it can use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from toposcope.cities import towns
from toposcope.cities.city import City, LeftOut, Listed
from toposcope.cities.lists import SAME_CITY_KM, read_cities
from toposcope.cities.settings import CitySettings
from toposcope.export.places import country_names
from toposcope.gazetteer.keys import name_keys
from toposcope.sphere import distance_km
from toposcope.store.reading import Run

_DECIMALS = 5  # Of a degree: about a metre.
_USUAL_COUNT = 100


def choose_cities(settings: CitySettings, corpus: Run | None, min_mentions: int) -> list[Listed]:
    """The user's list, else a country's largest, else the corpus's most mentioned, else the US's.

    With a corpus, a city's frequency is the number of its mentions.
    """
    listed: Sequence[Listed]
    country = towns.country_code(settings.country) if settings.country else ""
    count = settings.count or _USUAL_COUNT
    if settings.file:
        listed = read_cities(settings.file, country)[: settings.count or None]
    elif settings.country or not corpus:
        listed = towns.most_populous(country if settings.country else "US", count)
    else:
        listed = _most_mentioned(corpus, count)
    return _counted(listed, corpus, min_mentions) if corpus else list(listed)


def describe_choice(settings: CitySettings, corpus: str, min_mentions: int) -> str:
    """What `choose_cities` does with these settings and the corpus in that folder, in words."""
    count, named = settings.count or _USUAL_COUNT, Path(corpus).name
    if settings.file:
        first = f"the first {count:,} cities" if settings.count else "the cities"
        how = f"These are {first} of the list {Path(settings.file).name}."
    elif settings.country or not corpus:
        code = towns.country_code(settings.country or "US")
        where = country_names().get(code, "the world")
        how = f"These are the {count:,} most populous cities ({where}), by GeoNames' figures."
        how += " Neighbourhoods and boroughs do not count."
    else:
        how = f"These are the towns that the corpus {named} mentions most, up to {count:,}."
    needed = f" Each needs {min_mentions:,} or more mentions in {named}." if corpus else ""
    return how + needed


def _most_mentioned(corpus: Run, count: int) -> list[City]:
    places = corpus.arrow("places").filter(pc.field("kind") == "town")
    ranked = places.sort_by([("mentions", "descending"), ("place_id", "ascending")])[:count]
    known = towns.entries_by_id(ranked["place_id"].to_pylist())
    blank = {"admin1": "", "population": 0}
    return [towns.city_of(known.get(p["place_id"]) or blank | p) for p in ranked.to_pylist()]


def _counted(listed: Sequence[Listed], corpus: Run, min_mentions: int) -> list[Listed]:
    places = corpus.arrow("places").sort_by([("mentions", "descending"), ("place_id", "ascending")])
    ids, lat, lon = (places[name].to_numpy() for name in ("place_id", "lat", "lon"))
    mentions = dict(zip(ids.tolist(), places["mentions"].to_pylist(), strict=True))
    keys = name_keys(places["name"].to_pylist()).to_numpy(zero_copy_only=False)

    def counted(city: City) -> Listed:
        if city.place_id not in mentions:  # The corpus may have it from the user's own gazetteer.
            same = np.flatnonzero(keys == name_keys([city.name])[0].as_py())
            near = same[distance_km(city.lat, city.lon, lat[same], lon[same]) < SAME_CITY_KM]
            own = [place for place in ids[near].tolist() if min(place, city.place_id) < 0]
            city = replace(city, place_id=own[0]) if own else city
        count = mentions.get(city.place_id, 0)
        if count < min_mentions:
            return LeftOut(
                city.full_name, f"{count} mentions in the corpus, of {min_mentions} needed"
            )
        return replace(city, frequency=count)

    return [counted(entry) if isinstance(entry, City) else entry for entry in listed]


def without_repeats(listed: Sequence[Listed]) -> list[Listed]:
    """Only the first listing of each city."""
    first: dict[int, City] = {}

    def checked(city: City) -> Listed:
        earlier = first.setdefault(city.place_id, city)
        return city if earlier is city else LeftOut(city.name, f"repeats {earlier.full_name}")

    return [checked(entry) if isinstance(entry, City) else entry for entry in listed]


def usable(listed: Sequence[Listed]) -> list[Listed]:
    """Leave out cities whose vector has no direction, and all but the first at any one point."""
    first: dict[tuple[float, float], City] = {}

    def checked(city: City) -> Listed:
        if city.vector is None or not np.isfinite(city.vector).all():
            return LeftOut(city.full_name, "its vector has missing or infinite values")
        if not city.vector.any():
            return LeftOut(city.full_name, "its vector is all zeros")
        earlier = first.setdefault(
            (round(city.lat, _DECIMALS), round(city.lon % 360, _DECIMALS)), city
        )
        if earlier is not city:
            reason = f"same coordinates as {earlier.full_name}, and 0 km has no logarithm"
            return LeftOut(city.full_name, reason)
        return city

    return [checked(entry) if isinstance(entry, City) else entry for entry in listed]
