"""Places in GeoJSON, with the names and shapes of the Linked Places format."""

import math
import re
from typing import Any

import orjson

from toposcope.core.errors import InputError
from toposcope.files.decoding import decode_text
from toposcope.files.spreadsheets import Row
from toposcope.sphere import distance_km

_NAME_PROPERTIES = ("title", "name", "toponym")


def is_json(data: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*\{", data))


def read_features(data: bytes, file_name: str) -> list[Row]:
    """Each feature of a collection, as the row that the format's table would have for it."""
    try:
        document = orjson.loads(decode_text(data))
    except orjson.JSONDecodeError as error:
        raise InputError(f"the gazetteer {file_name} is not valid JSON: {error}") from None
    features = [document] if document.get("type") == "Feature" else document.get("features")
    if not isinstance(features, list):
        raise InputError(f"the gazetteer {file_name} is JSON, but no GeoJSON FeatureCollection")
    return [_row(feature, f"{file_name}, feature {at}") for at, feature in enumerate(features, 1)]


def point_and_radius(wkt: str, where: str) -> tuple[tuple[float, float] | None, float]:
    """The latitude and longitude that stand for a shape, and how many km it reaches."""
    import shapely

    shape = shapely.from_wkt(wkt, on_invalid="ignore")
    if shape is None:
        raise InputError(f"{where}: {wkt[:80]!r} is not a shape in well-known text")
    if shape.is_empty:
        return None, 0.0
    west, south, east, north = shape.bounds
    if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
        raise InputError(f"{where}: the shape is not in degrees of longitude and latitude")
    # A collection holds the place at different times, and a point in it is the surest guide.
    points = [part for part in shapely.get_parts(shape) if part.geom_type == "Point"]
    point = points[0] if points else shapely.make_valid(shape).representative_point()
    diagonal = float(distance_km(south, west, north, east))
    return (point.y, point.x), diagonal / math.sqrt(8)


def _row(feature: Any, where: str) -> Row:
    import shapely

    try:
        properties = {key.lower(): value for key, value in (feature["properties"] or {}).items()}
        names = [properties.get(key) for key in _NAME_PROPERTIES]
        names += [name.get("toponym") for name in feature.get("names") or ()]
        name, *aliases = [str(name).strip() for name in names if name] or [""]
        cells = {
            "name": name,
            "aliases": "|".join(aliases),
            "geowkt": _wkt(feature.get("geometry")),
        }
        for cell, key in (("country", "ccodes"), ("fclasses", "fclasses")):
            cells[cell] = "".join(properties.get(key) or ())
    except (AttributeError, KeyError, TypeError, ValueError, shapely.errors.ShapelyError) as error:
        raise InputError(f"{where} is no GeoJSON feature with properties and a geometry") from error
    return Row(where, cells)


def _wkt(geometry: Any) -> str:
    import shapely

    if not geometry:
        return ""
    if "geometries" in geometry:
        parts = [part for part in map(_wkt, geometry["geometries"]) if part]
        return f"GEOMETRYCOLLECTION ({', '.join(parts)})" if parts else ""
    if not geometry.get("coordinates"):
        return str(geometry.get("geowkt") or "")
    return str(shapely.force_2d(shapely.geometry.shape(geometry)).wkt)
