"""Which places lie near a point or within polygons. A place's extent counts, not only its centre.

The conditions are SQL on the columns `lat`, `lon`, `radius_km`, `kind` and `place_id`.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from toposcope.core.arrays import Mask
from toposcope.core.errors import InputError
from toposcope.files.locations import Location
from toposcope.query.database import Database, literal
from toposcope.query.names import point_of
from toposcope.sphere import EARTH_RADIUS_KM

_VAST = ("continent", "country", "sea")
_POINT = re.compile(r"\(?\s*([^,; ]*\d[^,;]*?)\s*(?:[,;]\s*|\s+(?=[-+−\d]))([^,;]*\d[^;]*?)\s*\)?")
_LEAST_INSIDE = 2 / 3  # Of a place's outline, which is too rough to ask for all of it.
_NARROW_KM = 15  # A place of this radius has no outline worth comparing.
_SLACK = 1.5  # A place may have this many times the polygons' area, as radii are rough too.
_SPOT = "[lat, lon, radius_km, place_id]::DOUBLE[]"


def near_condition(db: Database, near: str | tuple[float, float], km: float) -> str:
    """A place's point is in the circle, and it is no wider. A country must lie in it whole."""
    lat, lon = _centre(db, near)
    reach = f"if(kind IN {literal(_VAST)}, radius_km, 0)"
    distance = f"distance_km(lat, lon, {lat!r}, {lon!r})"
    return (
        f"({distance} + {reach} <= {float(km)!r} AND (radius_km <= {float(km)!r} OR kind = 'town'))"
    )


def within_condition(db: Database, file: str | Path, sources: str) -> str:
    """A condition that holds for the spots of the query `sources` that lie in a file's polygons."""
    import shapely

    area = read_area(file)
    db.query(
        f"""CREATE TEMP TABLE spots AS SELECT row_number() OVER () AS spot, * FROM (
            SELECT DISTINCT lat, lon, radius_km, place_id, kind FROM ({sources})
            WHERE lat BETWEEN {area.bounds[1]!r} AND {area.bounds[3]!r})"""
    )
    spot, lat, lon, radius, place_id, is_vast = db.arrays(
        f"""SELECT spot, lat, lon, if(kind = 'town', 0, radius_km), coalesce(place_id, 0),
            coalesce(kind IN {literal(_VAST)}, false) FROM spots"""
    )
    inside = shapely.intersects_xy(area, lon, lat)
    fits = np.pi * radius**2 <= _SLACK * _square_km(area)
    wide = np.flatnonzero(inside & (is_vast | (radius > _NARROW_KM)))
    if len(wide):
        fits[wide] = _mostly_inside(area, place_id[wide].tolist(), fits[wide])
    listed = ",".join(map(str, spot[inside & fits].tolist()))
    kept = f"SELECT unnest({literal(f'[{listed}]')}::BIGINT[])"
    return f"({_SPOT} IN (SELECT {_SPOT} FROM spots WHERE spot IN ({kept})))"


def read_area(file: str | Path) -> Any:
    """The polygons of a GeoJSON file as one shape between 180 degrees west and east."""
    import shapely
    from shapely.affinity import translate

    try:
        polygons = list(_polygons(json.loads(Location.of(file).read())))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror or error}") from None
    except (ValueError, TypeError, LookupError, AttributeError, shapely.errors.ShapelyError) as why:
        raise InputError(f"{file} is not GeoJSON: {why}") from None
    if not polygons:
        raise InputError(f"{file} holds no polygon; for a point, use --near with --km")
    if not (np.abs(shapely.get_coordinates(polygons)) <= (360, 90)).all():
        raise InputError(f"{file} is not in degrees of longitude and latitude; save it as WGS 84")
    whole, world = shapely.union_all(shapely.make_valid(polygons)), shapely.box(-180, -90, 180, 90)
    area = shapely.union_all([translate(whole, turn) & world for turn in (-360, 0, 360)])
    if not area.area:
        raise InputError(f"the polygons in {file} enclose nothing")
    shapely.prepare(area)
    return area


def _centre(db: Database, near: str | tuple[float, float]) -> tuple[float, float]:
    from toposcope.files.spreadsheets.numbers import parse_degrees

    typed = near.strip() if isinstance(near, str) else ";".join(map(str, near))
    if not (found := _POINT.fullmatch(typed)):
        return point_of(db, typed)
    try:
        lat, lon = parse_degrees(found[1], "lat"), parse_degrees(found[2], "lon")
    except ValueError:
        raise InputError(f"{typed!r} is no point; write one as 37.69,-97.34") from None
    if abs(lat) > 90 or abs(lon) > 360:
        raise InputError(f"{typed!r} is not on Earth; the latitude comes first, as in 37.69,-97.34")
    return lat, lon


def _polygons(node: Any) -> Iterator[Any]:
    import shapely

    match node and node["type"]:
        case "FeatureCollection" | "GeometryCollection":
            for member in node.get("features") or node.get("geometries") or ():
                yield from _polygons(member)
        case "Feature":
            yield from _polygons(node["geometry"])
        case "Polygon" | "MultiPolygon" as kind:
            for rings in [node["coordinates"]] if kind == "Polygon" else node["coordinates"]:
                shell, *holes = map(_ring, rings)
                for hole in holes:  # It belongs on its shell's side of the antimeridian.
                    middle = (shell[:, 0].min() + shell[:, 0].max()) / 2
                    hole[:, 0] += 360 * round((middle - hole[0, 0]) / 360)
                yield shapely.Polygon(shell, holes)


def _ring(points: Any) -> Any:
    """An edge from 170 to -170 degrees goes over the antimeridian, and not round the world."""
    ring = np.array([point[:2] for point in points], float)
    steps = np.diff(ring[:, 0])
    turns = np.cumsum(np.sign(steps) * ((np.abs(steps) > 270) & (np.abs(steps) < 360)))
    if not turns[-1]:
        ring[1:, 0] -= 360 * turns
    return ring


def _square_km(area: Any) -> float:
    import shapely

    def flattened(points: Any) -> Any:  # Lambert's equal-area cylinder.
        lon, lat = np.radians(points).T
        return EARTH_RADIUS_KM * np.column_stack([lon, np.sin(lat)])

    return float(shapely.transform(area, flattened).area)


def _mostly_inside(area: Any, place_ids: list[int], otherwise: Mask) -> Mask:
    """Whether most of each place's outline is in the area, for those that have an outline."""
    import shapely

    from toposcope.gazetteer.embedded import outlines

    known, inside = outlines(place_ids), otherwise.copy()
    for at, place in enumerate(place_ids):
        if place in known:
            outline = shapely.make_valid(known[place])
            size = shapely.area if outline.area else shapely.length
            is_whole = area.contains(outline)
            inside[at] = is_whole or size(outline & area) >= _LEAST_INSIDE * size(outline)
    return inside
