"""Finding a document's expressions, and resolving each to a point and a radius."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from toposcope.languages.offsets.grammar import LOOK_BACK, Offset, read_between, read_offset
from toposcope.sphere import EARTH_RADIUS_KM, degrees_of, destination, distance_km, unit_vectors

_SMALLEST_PLACE_KM = 3.0
_UNLISTED_PLACE_KM = 161.0
_PACING_DOUBT = 0.15  # Travellers estimate, and measure along the road.
_HALFWAY_DOUBT = 0.15
_LONGEST_JOINT = 40
_WIDE_KINDS = ("country", "continent")
_FARTHEST_KM = math.pi * EARTH_RADIUS_KM


class Landmark(NamedTuple):
    """A mention that has coordinates, with the columns of `mentions`."""

    start_char: int
    end_char: int
    place_id: int | None
    kind: str | None
    lat: float
    lon: float


def find_expressions(
    text: str, language: str, landmarks: Sequence[Landmark], radii: Mapping[int, float]
) -> Iterator[dict[str, Any]]:
    """Rows of `expressions`, without `doc_id` and `cell`. `radii` has the size of each area."""

    def radius(landmark: Landmark) -> float:
        return _UNLISTED_PLACE_KM if landmark.place_id is None else radii.get(landmark.place_id, 0)

    floor = 0
    for at, landmark in enumerate(landmarks):
        low, floor = max(floor, landmark.start_char - LOOK_BACK), landmark.end_char
        before = text[low : landmark.start_char]
        if (offset := read_offset(before, language)) and offset.km < _FARTHEST_KM:
            span = _span(text, low + offset.start, landmark, None)
            yield span | _offset_point(offset, landmark, radius(landmark))
        elif other := _partner(text, before, landmarks, at):
            partner, start, halfway = other
            extent = (radius(landmark) + radius(partner)) / 2
            yield _span(text, low + start, landmark, partner) | _midpoint(
                landmark, partner, halfway, extent
            )


def _partner(
    text: str, before: str, landmarks: Sequence[Landmark], at: int
) -> tuple[Landmark, int, bool] | None:
    """The Y of "between X and Y", where X may be qualified: "between Paris, Texas, and Dallas"."""
    if not any(word in before[-50:].lower() for word in ("betw", "way", "zwischen", "entre")):
        return None
    first, *rest = landmarks[at : at + 3]
    end = first.end_char
    for other in rest:
        joint = text[end : min(other.start_char, end + _LONGEST_JOINT)]
        if found := read_between(before, joint):
            # What is between two countries is more often a treaty than a place.
            is_wide = first.kind in _WIDE_KINDS and other.kind in _WIDE_KINDS
            return (other, found.start, found.halfway) if found.spatial or not is_wide else None
        if joint.strip() != ",":
            break
        end = other.end_char
    return None


def _span(text: str, start: int, landmark: Landmark, other: Landmark | None) -> dict[str, Any]:
    end = (other or landmark).end_char
    return {
        "start_char": start,
        "end_char": end,
        "text": text[start:end],
        "place_id": landmark.place_id,
        "other_place_id": other and other.place_id,
    }


def _offset_point(offset: Offset, landmark: Landmark, extent: float) -> dict[str, Any]:
    """A distance from a known area counts from its edge. With no bearing, the point stays put."""
    km = offset.km + (extent if landmark.place_id is not None else 0)
    along = offset.doubt_km + _PACING_DOUBT * offset.km
    if offset.bearing is None:
        relation, (lat, lon), radius = "distance", (landmark.lat, landmark.lon), km + along
    else:
        relation, (lat, lon) = "offset", destination(landmark.lat, landmark.lon, offset.bearing, km)
        radius = math.hypot(along, km * math.sin(math.radians(offset.doubt_degrees)))
    return {
        "relation": relation,
        "distance_km": offset.km,
        "bearing": offset.bearing,
        "lat": lat,
        "lon": lon,
        "radius_km": math.hypot(radius, max(extent, _SMALLEST_PLACE_KM)),
    }


def _midpoint(first: Landmark, second: Landmark, halfway: bool, extent: float) -> dict[str, Any]:
    lat, lon = degrees_of(unit_vectors([first.lat, second.lat], [first.lon, second.lon]).sum(0))
    apart = float(distance_km(first.lat, first.lon, second.lat, second.lon))
    radius = apart * (_HALFWAY_DOUBT if halfway else 0.5)
    return {
        "relation": "halfway" if halfway else "between",
        "distance_km": None,
        "bearing": None,
        "lat": float(lat),
        "lon": float(lon),
        "radius_km": math.hypot(radius, max(extent, _SMALLEST_PLACE_KM)),
    }
