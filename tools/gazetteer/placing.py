"""The country, state and county of each known place whose source gives none."""

import gzip
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import shapely.affinity
from draft import Place, entry_table

from toposcope.core.arrays import Floats
from toposcope.core.ragged import bounds_of
from toposcope.gazetteer.locating import Locator

# How many of the three codes a place of this kind can have.
_DEPTHS = {"continent": 0, "country": 1, "state": 2}
_WITHIN = 0.85  # A wide place lies in the division that holds this share of it.
_WIDEST_BAY_KM = 60
_SPANS_COUNTIES = 250_000  # If GeoNames gives so large a city no county, it has several.
_SIDE = 9  # Of the grid of points that stands for a wide place.


def make_locator(extracts: Path, entries: Any, outlines: dict[int, Any]) -> Locator:
    """A locator that also knows the outlines of US counties, which do not ship."""
    fips = dict(_county_outlines(extracts))
    counties = (
        row
        for row in entries.to_pandas().query("kind == 'county' and country == 'US'").itertuples()
    )
    by_number: dict[str, list[Any]] = {}
    for code, outline in fips.items():
        by_number.setdefault(code[2:], []).append(outline)
    drawn = {}
    for county in counties:
        point = shapely.Point(county.lon, county.lat)
        outline = min(by_number.get(county.admin2, []), key=point.distance, default=None)
        if outline is not None and point.distance(outline) < 0.5:
            drawn[county.place_id] = outline
    return Locator(entries, outlines | drawn)


def place_in_divisions(extracts: Path, places: list[Place]) -> Locator:
    """Give each place the codes of the divisions that hold it, and return what found them."""
    outlines = {place.place_id: place.outline for place in places if place.outline}
    locator = make_locator(extracts, entry_table(places), outlines)
    lacking = [place for place in places if not all(place.codes[: _depth(place)])]
    samples = [_sample(place) for place in lacking]
    counts, (lon, lat) = [len(sample) for sample in samples], np.vstack(samples).T
    known = np.repeat(np.array([place.codes for place in lacking], object), counts, axis=0)
    found = np.split(locator.locate(lat, lon, known), bounds_of(counts)[1:-1])
    for place, codes in zip(lacking, found, strict=True):
        ashore = [tuple(row) for row in codes if row[0]]
        for depth in range(1, _depth(place) + 1) if ashore else ():
            ((commonest, count),) = Counter(row[:depth] for row in ashore).most_common(1)
            if count >= _WITHIN * len(ashore) and all(commonest):
                place.country, place.admin1, place.admin2 = (*commonest, *place.codes[depth:])
    return locator


def _depth(place: Place) -> int:
    if place.kind == "sea" and place.radius_km > _WIDEST_BAY_KM:
        return 0
    spans_counties = place.kind == "county" or place.population >= _SPANS_COUNTIES
    return _DEPTHS.get(place.kind, 2 if spans_counties else 3)


def _sample(place: Place) -> Floats:
    """Longitudes and latitudes spread over a place."""
    if place.outline and not place.outline.area:
        shares = np.linspace(0, 1, _SIDE**2)
        return shapely.get_coordinates(
            shapely.line_interpolate_point(place.outline, shares, normalized=True)
        )
    if place.radius_km < 5:
        return np.array([[place.lon, place.lat]])
    area = place.outline or _disc(place)
    west, south, east, north = area.bounds
    lon, lat = np.meshgrid(np.linspace(west, east, _SIDE), np.linspace(south, north, _SIDE))
    inside = shapely.contains_xy(area, lon, lat)
    return np.vstack([np.column_stack([lon[inside], lat[inside]]), [[place.lon, place.lat]]])


def _disc(place: Place) -> Any:
    """The heart of a place that has only a radius, since few places are round."""
    disc = shapely.Point(place.lon, place.lat).buffer(0.6 * place.radius_km / 111, quad_segs=4)
    return shapely.affinity.scale(disc, 1 / max(np.cos(np.radians(place.lat)), 0.1), 1)


def _county_outlines(extracts: Path) -> list[tuple[str, Any]]:
    """The FIPS code and the outline of each US county, from TopoJSON."""
    topology = json.loads(gzip.decompress((extracts / "us_counties.topojson.gz").read_bytes()))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(numbers: list[int]) -> Floats:
        return np.vstack([arcs[at] if at >= 0 else arcs[~at][::-1] for at in numbers])

    def outline(county: dict[str, Any]) -> Any:
        parts = [county["arcs"]] if county["type"] == "Polygon" else county["arcs"]
        shores = (ring(outer) for outer, *_ in parts)
        return shapely.MultiPolygon([shapely.Polygon(shore) for shore in shores if len(shore) > 3])

    return [
        (county["id"], outline(county)) for county in topology["objects"]["counties"]["geometries"]
    ]
