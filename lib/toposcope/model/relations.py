"""How two candidates lie to each other."""

from typing import Any

from toposcope.compilation import inlined
from toposcope.model.candidates import COUNTRY, COUNTY, POINT, STATE, Geography
from toposcope.ragged import Array

_SMALLEST_AREA_KM = 15.0


@inlined
def squared_km(points: Array, point: int, others: Array, other: int) -> Any:
    """The square of the chord between two points, which is their distance at the scales here."""
    x, y = points[point, 0] - others[other, 0], points[point, 1] - others[other, 1]
    return x * x + y * y + (points[point, 2] - others[other, 2]) ** 2


@inlined
def holds(where: Geography, area: int, part: int) -> Any:
    """Whether one candidate lies in another: by their codes if both have them, else by distance."""
    level = where.level[area]
    if level != POINT and where.level[part] >= level:
        return False
    if level == COUNTRY and where.country[part] >= 0:
        return where.country[part] == where.country[area]
    if level == STATE and where.state[part] >= 0:
        return where.state[part] == where.state[area]
    if level == COUNTY and where.county[part] >= 0:
        return where.county[part] == where.county[area]
    radius = where.radius_km[area]
    if radius < _SMALLEST_AREA_KM or where.radius_km[part] >= radius:
        return False
    return squared_km(where.xyz, area, where.xyz, part) < (1.3 * radius) ** 2
