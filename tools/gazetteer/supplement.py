"""What no package supplies, from the tables in `supplement/`.

The tables are model-written from general knowledge, kind by kind. No gold set went into them.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from draft import Index, Place

from toposcope.gazetteer.entries import Match, own_id

_TABLES = Path(__file__).parent / "supplement"
_SAME_PLACE_KM = 100
_LISTED_FAME = 20


def move_countries(countries: list[Place]) -> None:
    """Give long and scattered countries the conventional points that GeoNames gives them."""
    by_code = {country.country: country for country in countries}
    for row in _rows("country_points"):
        by_code[row["country"]].lat = float(row["lat"])
        by_code[row["country"]].lon = float(row["lon"])


def features(places: list[Place]) -> list[Place]:
    """Historical regions and well-known features. One that is known already only gains names."""
    index, new = Index(places), []
    for row in _rows("features"):
        name, *others = row["names"].split("|")
        point = float(row["lat"]), float(row["lon"])
        place = Place(own_id("supplement", name, row["country"]), name, *point, row["code"])
        place.country, _, place.admin1 = row["country"].partition(".")
        place.radius_km = float(row["radius_km"])
        reach = _SAME_PLACE_KM + place.radius_km
        known = (p for p in index.named(name) if p.kind == place.kind and p.km_to(place) < reach)
        same = next(known, place)
        if same is place:
            new.append(place)
        if row["code"] == "OCN":  # The middle of an ocean's outline can lie on a coast.
            same.lat, same.lon = point
        same.fame += _LISTED_FAME
        _call(same, [name, *others])
    return new


def name_places(places: list[Place]) -> None:
    """Abbreviations, demonyms and former names, each for the best-known place of a given name."""
    index = Index(places)
    for row in _rows("names"):
        fitting = [
            place
            for place in index.named(row["place"])
            if place.kind == row["kind"] and row["country"] in ("", place.country)
        ]
        if not fitting:
            raise ValueError(f"names.tsv: there is no such place as {row}")
        best = max(fitting, key=lambda p: (p.name == row["place"], p.population, p.radius_km))
        _call(best, row["names"].split("|"))


def _call(place: Place, names: list[str]) -> None:
    """`~` marks a demonym. A name that ends in a stop or is all capitals is an abbreviation."""
    for name in names:
        if name.startswith("~"):
            place.call([name[1:]], Match.DEMONYM)
        elif name.endswith(".") or name.isupper():
            place.call([name], Match.ABBREVIATION)
        else:
            place.call([name], Match.USUAL)


def _rows(table: str) -> Iterator[dict[str, str]]:
    with (_TABLES / f"{table}.tsv").open(encoding="utf-8") as lines:
        yield from csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
