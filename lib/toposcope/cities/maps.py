"""Maps recovered from language: the post's, and Louwerse's for comparison."""

from dataclasses import dataclass

import numpy as np

from toposcope import stats
from toposcope.cities.comparison import Comparison
from toposcope.cities.distances import pairwise
from toposcope.cities.settings import StatisticsSettings
from toposcope.core.arrays import Floats
from toposcope.sphere import EARTH_RADIUS_KM
from toposcope.stats.arguments import Mapper


@dataclass(frozen=True)
class Plane:
    """An equirectangular projection in km, true to scale at one latitude."""

    lat: float
    lon: float

    @classmethod
    def around(cls, lat: Floats, lon: Floats) -> Plane:
        """Cut the globe in the widest gap between the points' longitudes."""
        ordered = np.sort(lon)
        gaps = np.diff(ordered, append=ordered[0] + 360)
        cut = ordered[gaps.argmax()] + gaps.max() / 2
        return cls(float(lat.mean()), float(cut % 360 - 180))

    def project(self, lat: Floats, lon: Floats) -> Floats:
        return self.scaled(lat, (lon - self.lon + 180) % 360 - 180)

    def scaled(self, lat: Floats, east: Floats) -> Floats:
        """Points whose longitudes are counted from the central meridian."""
        degrees = np.column_stack([east * np.cos(np.radians(self.lat)), lat - self.lat])
        return EARTH_RADIUS_KM * np.radians(degrees)


@dataclass(frozen=True)
class Maps:
    """Points on `plane`. The recovered ones are turned, mirrored and scaled to fit."""

    plane: Plane
    true: Floats
    predicted: Floats
    louwerse: Floats
    stretched: Floats  # Louwerse's map under the affine fit.
    fits: dict[str, stats.Bidimensional]


def recover_maps(
    lat: Floats,
    lon: Floats,
    semantic: Floats,
    comparison: Comparison,
    settings: StatisticsSettings,
    mapper: Mapper,
) -> Maps:
    plane = Plane.around(lat, lon)
    true = plane.project(lat, lon)
    predicted = stats.mds(
        pairwise(len(lat), lambda a, b: np.exp(comparison.predict(semantic[a, b])))
    )
    louwerse = stats.mds(semantic)

    def fit(points: Floats, kind: str, permutations: int) -> stats.Bidimensional:
        return stats.bidimensional(
            points, true, kind, permutations, settings.seed, reflect=True, mapper=mapper
        )

    fits = {
        "map_r": fit(predicted, "euclidean", 0),  # Its slope came from the true map: no test.
        "euclidean_r": fit(louwerse, "euclidean", settings.permutations),
        "affine_r": fit(louwerse, "affine", settings.permutations),
    }
    turned, stretched = (fits[name].predict(louwerse) for name in ("euclidean_r", "affine_r"))
    return Maps(plane, true, fits["map_r"].predict(predicted), turned, stretched, fits)
