"""What no package supplies, from the tables in `supplement/`.

The tables are model-written from general knowledge, kind by kind. No gold set went into them.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

import wof
from draft import Index, Place

from toposcope.gazetteer.entries import Match, own_id

_TABLES = Path(__file__).parent / "supplement"
_SAME_PLACE_KM, _SAME_TOWN_KM = 100, 25
_LISTED_FAME = 20


def move_countries(countries: list[Place]) -> None:
    """Give long and scattered countries the conventional points that GeoNames gives them."""
    by_code = {country.country: country for country in countries}
    for row in _rows(_TABLES / "country_points.tsv"):
        by_code[row["country"]].lat = float(row["lat"])
        by_code[row["country"]].lon = float(row["lon"])


def listed_features() -> list[tuple[Place, list[str]]]:
    """Each row of `supplement/features`, as a place and its names."""
    listed = []
    for row in (row for path in sorted(_TABLES.glob("features/*.tsv")) for row in _rows(path)):
        names = row["names"].split("|")
        name, point = names[0].removeprefix("="), (float(row["lat"]), float(row["lon"]))
        place = Place(own_id("supplement", name, row["country"]), name, *point, row["code"])
        place.country, _, place.admin1 = row["country"].partition(".")
        place.radius_km, place.is_model_written = float(row["radius_km"]), True
        if row["code"] == "STM" and "River" not in name:
            names += f"{name} River", f"River {name}"
        listed.append((place, names))
    return listed


def features(extracts: Path, places: list[Place]) -> list[Place]:
    """The listed places that are new. One that a source has keeps its id and only gains names."""
    listed, known = listed_features(), {place.place_id for place in places}
    towns = [name for place, names in listed if place.kind == "town" for name in names]
    villages = [place for place in wof.villages(extracts, towns) if place.place_id not in known]
    index, found = Index(places + villages), {}
    for place, names in listed:
        same = next(_same_places(place, names, index), place)
        if place.feature_code == "OCN":  # The middle of an ocean's outline can lie on a coast.
            same.lat, same.lon = place.lat, place.lon
        if same.place_id not in found:
            same.fame += _LISTED_FAME
        _call(found.setdefault(same.place_id, same), names)
    return [place for place in found.values() if place.place_id not in known]


def _same_places(place: Place, names: list[str], index: Index) -> Iterator[Place]:
    """The places of its kind that bear its name nearby, or one of its other names closer still."""
    nearby = _SAME_TOWN_KM if place.kind == "town" else _SAME_PLACE_KM + place.radius_km
    for other in index.named(place.name):
        if other.kind == place.kind and other.km_to(place) < nearby:
            yield other
    if place.kind in ("town", "lake", "sea", "island"):
        for other in index.named(*names):
            is_alike = other.radius_km < 3 * place.radius_km + 5
            if other.kind == place.kind and is_alike and other.km_to(place) < _SAME_TOWN_KM:
                yield other


def name_places(places: list[Place]) -> None:
    """Abbreviations, demonyms and former names, each for the best-known place of a given name."""
    index = Index(places)
    for row in _rows(_TABLES / "names.tsv"):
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
    """`=` marks the name to show, and `~` a demonym.

    A name that ends in a stop or is all capitals is an abbreviation.
    """
    for name in names:
        if name.startswith("="):
            place.name = name[1:]
            place.call([place.name], Match.PRIMARY)
        elif name.startswith("~"):
            place.call([name[1:]], Match.DEMONYM)
        elif name.endswith(".") or name.isupper():
            place.call([name], Match.ABBREVIATION)
        else:
            place.call([name], Match.USUAL)


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        yield from csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
