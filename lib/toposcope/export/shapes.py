"""The base map, and shapes that keep to their own side of the antimeridian."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely
import shapely.affinity

from toposcope.core.arrays import Floats, Shapes
from toposcope.gazetteer.embedded import entries, outlines
from toposcope.sphere import EARTH_RADIUS_KM

_SMALLEST_KM = {"country": 0, "lake": 20, "river": 300}
_ANTARCTICA = 6255152  # A continent that no country covers, so it is drawn as one.


@cache
def base_map() -> tuple[pa.Table, Shapes]:
    """The countries, the large lakes and the long rivers: their entries and their outlines."""
    kind = pc.if_else(pc.equal(entries()["place_id"], _ANTARCTICA), "country", entries()["kind"])
    rows = entries().drop_columns("kind").append_column("kind", kind)
    rows = rows.filter(pc.is_in(kind, pa.array(list(_SMALLEST_KM))))
    smallest = [_SMALLEST_KM[kind] for kind in rows["kind"].to_pylist()]
    rows = rows.filter(rows["radius_km"].to_numpy() >= smallest)
    shapes = outlines_of(rows)
    drawn = shapely.is_geometry(shapes)
    return rows.filter(drawn), shapes[drawn]


def outlines_of(places: pa.Table) -> Shapes:
    """Each place's outline, or None."""
    place_ids = places["place_id"].to_pylist()
    known = outlines(place_ids)
    return np.array([known.get(place) for place in place_ids], object)


def extents_of(places: pa.Table) -> Shapes:
    """Each place's outline, or else a disc of its radius."""
    shapes = outlines_of(places)
    lat, lon, radius = (places[name].to_numpy() for name in ("lat", "lon", "radius_km"))
    for row in np.flatnonzero(shapely.is_missing(shapes)):
        shapes[row] = disc(lat[row], lon[row], max(radius[row], 5))
    return shapely.orient_polygons(shapes)


def disc(lat: float, lon: float, radius_km: float, corners: int = 48) -> Any:
    """A shape that is about round on the ground."""
    angles, degrees = np.arange(corners) * 2 * np.pi / corners, _degrees(radius_km)
    across = min(degrees / max(np.cos(np.radians(lat)), 0.01), 179)
    ring = np.column_stack([lon + across * np.cos(angles), lat + degrees * np.sin(angles)])
    return wrapped(shapely.Polygon(ring))


def path_through(lat: Floats, lon: Floats) -> Any:
    """A line through points, each leg going the short way round the world."""
    if len(lat) == 1:
        return shapely.Point(lon[0], lat[0])
    return wrapped(shapely.LineString(np.column_stack([np.unwrap(lon, period=360), lat])))


def wrapped(shape: Any) -> Any:
    """A polygon or line with any longitudes, cut and moved to lie between -180 and 180.

    >>> wrapped(shapely.LineString([(170, 0), (190, 10)])).wkt
    'MULTILINESTRING ((170 0, 180 5), (-180 5, -170 10))'
    """
    west, south, east, north = shape.bounds
    if west >= -180 and east <= 180 and south >= -90 and north <= 90:
        return shape
    parts = []
    for turn in range(int((west + 180) // 360), int((east + 180) // 360) + 1):
        inside = shapely.clip_by_rect(shape, 360 * turn - 180, -90, 360 * turn + 180, 90)
        parts += list(shapely.get_parts(shapely.affinity.translate(inside, -360 * turn)))
    parts = [part for part in parts if not part.is_empty]
    return shapely.MultiPolygon(parts) if shape.area else shapely.MultiLineString(parts)


def narrowest_span(lon: Floats) -> tuple[float, float]:
    """The west and east ends of the shortest arc that holds every longitude. East may pass 180.

    >>> narrowest_span(np.array([178.0, -170.0, 150.0]))
    (150.0, 190.0)
    """
    ordered = np.sort(lon)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    west = float(ordered[(gaps.argmax() + 1) % len(ordered)])
    return west, west + 360 - float(gaps.max())


def _degrees(km: float) -> float:
    return float(np.degrees(km / EARTH_RADIUS_KM))
