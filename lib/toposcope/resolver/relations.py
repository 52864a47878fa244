"""How two places lie to each other. A place is a tuple, so that compiled loops keep it at hand."""

from typing import Any, NamedTuple

import numpy as np

from toposcope.core.arrays import Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.resolver.candidates import COUNTRY, COUNTY, POINT, STATE, Geography

_SMALLEST_AREA_KM = 15.0
_AREA_SLACK = 1.3  # An area reaches further than a circle of its size.


class Spot(NamedTuple):
    x: float
    y: float
    z: float
    radius_km: float
    level: int
    country: int
    state: int
    county: int


@inlined
def spot(where: Geography, at: int) -> Spot:
    x, y, z = where.middle[at, 0], where.middle[at, 1], where.middle[at, 2]
    divisions = where.country[at], where.state[at], where.county[at]
    return Spot(
        x, y, z, where.radius_km[at], where.level[at], divisions[0], divisions[1], divisions[2]
    )


@compiled
def squared_km(one: Spot, other: Spot) -> Any:
    """The square of the chord between two places, which is their distance at the scales here."""
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 + (one.z - other.z) ** 2


@compiled
def holds(area: Spot, part: Spot) -> Any:
    """Whether one place lies in another: by their codes if both have them, else by distance."""
    if area.level != POINT and part.level >= area.level:
        return False
    if area.level == COUNTRY and part.country >= 0:
        return part.country == area.country
    if area.level == STATE and part.state >= 0:
        return part.state == area.state
    if area.level == COUNTY and part.county >= 0:
        return part.county == area.county
    if area.radius_km < _SMALLEST_AREA_KM or part.radius_km >= area.radius_km:
        return False
    return squared_km(area, part) < (_AREA_SLACK * area.radius_km) ** 2


@compiled
def lie_in(parts: Indices, areas: Indices, where: Geography) -> Mask:
    """Whether each of some candidates lies in any of some others."""
    found = np.zeros(len(parts), np.bool_)
    for at, part in enumerate(parts):
        for area in areas:
            found[at] |= holds(spot(where, area), spot(where, part))
    return found


@compiled
def falloff(one: Spot, other: Spot, scale_km: float) -> Any:
    """1 for the same point, a quarter at the scale. Areas widen the scale."""
    reach = (scale_km + one.radius_km + other.radius_km) ** 2
    return (reach / (reach + squared_km(one, other))) ** 2


@compiled
def nearness(one: Spot, other: Spot, scale_km: float) -> Any:
    """`falloff`, but an area is near more places than a point is, and says less about each."""
    return falloff(one, other, scale_km) * scale_km / (scale_km + one.radius_km + other.radius_km)
