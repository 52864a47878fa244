"""The Equal Earth projection (Šavrič, Patterson and Jenny, 2018), about any meridian."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
import shapely.affinity
from numpy.typing import ArrayLike

from toposcope.core.arrays import Floats

_NORTHING = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
_SLOPE = _NORTHING.deriv()
_M = np.sqrt(3) / 2


@dataclass(frozen=True)
class EqualEarth:
    meridian: float = 0

    def points(self, lat: ArrayLike, lon: ArrayLike) -> Floats:
        """Each point's x and y."""
        east = (np.subtract(lon, self.meridian) + 180) % 360 - 180
        return _project(np.column_stack([east, lat]))

    def shape(self, shape: Any) -> Any:
        """A shape that is cut at the antimeridian, cut again at the edge of this map."""
        parts, (west, _, east, _) = [], shape.bounds
        for shift in (-self.meridian - 360, -self.meridian, 360 - self.meridian):
            if west + shift < 180 and east + shift > -180:
                moved = shapely.affinity.translate(shape, shift) if shift else shape
                if west + shift < -180 or east + shift > 180:
                    moved = shapely.clip_by_rect(moved, -180, -91, 180, 91)
                parts += list(shapely.get_parts(moved))
        return shapely.transform(shapely.segmentize(shapely.GeometryCollection(parts), 1), _project)

    def globe(self) -> Any:
        return EqualEarth().shape(shapely.box(-180, -90, 180, 90))


def _project(points: Floats) -> Floats:
    lon, lat = np.radians(points).T
    theta = np.arcsin(_M * np.sin(lat))
    x = lon * np.cos(theta) / (_M * _SLOPE(theta))
    return np.column_stack([x, _NORTHING(theta)])
