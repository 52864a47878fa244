"""Counties, townships and the smallest towns of the United States, from the Census gazetteer."""

import gzip
import math
import re
from collections import defaultdict
from pathlib import Path

from draft import Place

from toposcope.gazetteer.entries import Match, own_id
from toposcope.gazetteer.keys import name_keys

_RECORD = re.compile(r"\[fips(\d+)\]\ncentroid = \((\S+), (\S+)\)\ndescription = (.+), (\w\w)\n")
_TOWN = re.compile(r"(.+?) (city|town|village|borough|CDP|plantation)$")
_TOWNSHIP = re.compile(r"(\D+?) (charter )?township$")
_SAME_TOWN_KM = 30


def extend(sources: Path, places: list[Place]) -> list[Place]:
    """Move the known counties to their centres, and return the places that are new."""
    text = gzip.decompress((sources / "debian/usr/share/weather-util/places.gz").read_bytes())
    american = [place for place in places if place.country == "US"]
    counties = {(p.admin1, p.admin2): p for p in american if p.kind == "county"}
    towns, townships = [], []
    for fips, lat, lon, name, state in _RECORD.findall(text.decode()):
        point = math.degrees(float(lat)), math.degrees(float(lon))
        area = ("US", state, fips[2:5] if len(fips) == 10 else "")
        if len(fips) == 5 and (county := counties.get((state, fips[2:]))):
            county.lat, county.lon = point
            county.radius_km = max(county.radius_km, 20)
            county.call([name], Match.PRIMARY)
        elif town := _TOWN.match(name):
            towns.append(Place(own_id("census", fips), town[1], *point, "PPL", *area))
        elif township := _TOWNSHIP.match(name):
            place = Place(own_id("census", fips), f"{township[1]} Township", *point, "ADM3", *area)
            place.call([township[1]], Match.SHORT)
            townships.append(place)
    return _unknown(towns, [place for place in american if place.kind == "town"]) + townships


def _unknown(towns: list[Place], known: list[Place]) -> list[Place]:
    namesakes = defaultdict(list)
    for key, town in zip(name_keys([t.name for t in known]).to_pylist(), known, strict=True):
        namesakes[key, town.admin1].append(town)
    new = []
    for key, town in zip(name_keys([t.name for t in towns]).to_pylist(), towns, strict=True):
        if all(town.km_to(other) > _SAME_TOWN_KM for other in namesakes[key, town.admin1]):
            namesakes[key, town.admin1].append(town)
            new.append(town)
    return new
