"""Points and distances on the Earth, taken as a sphere."""

import numpy as np
from numpy.typing import ArrayLike

from toposcope.core.arrays import Floats

EARTH_RADIUS_KM = 6371.0088


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Points as vectors of length 1: (cos lat cos lon, cos lat sin lon, sin lat).

    Parameters
    ----------
    lat, lon : array_like
        Degrees.

    Returns
    -------
    ndarray, shape (..., 3)

    Examples
    --------
    >>> unit_vectors(0, 90).round().tolist()
    [0.0, 1.0, 0.0]
    """
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def degrees_of(vectors: Floats) -> tuple[Floats, Floats]:
    """The latitudes and longitudes that vectors of any length point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """Great-circle distances, by the haversine formula on a sphere of the Earth's mean radius.

    Parameters
    ----------
    lat1, lon1, lat2, lon2 : array_like
        Degrees. The arguments broadcast.

    Returns
    -------
    ndarray
        Kilometres.

    Examples
    --------
    >>> round(float(distance_km(51.5, -0.13, 48.86, 2.35)))
    343
    """
    phi1, phi2 = np.radians(lat1), np.radians(lat2)
    across = np.cos(phi1) * np.cos(phi2) * np.sin(np.radians(np.subtract(lon2, lon1)) / 2) ** 2
    haversine = np.sin((phi2 - phi1) / 2) ** 2 + across
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def destination(lat: float, lon: float, bearing: float, km: float) -> tuple[float, float]:
    """Where a great circle that sets out on a bearing, in degrees from north, is after `km`."""
    here, north, east = unit_vectors([lat, lat + 90, 0], [lon, lon, lon + 90])
    heading = np.cos(np.radians(bearing)) * north + np.sin(np.radians(bearing)) * east
    angle = km / EARTH_RADIUS_KM
    new_lat, new_lon = degrees_of(np.cos(angle) * here + np.sin(angle) * heading)
    return float(new_lat), float(new_lon)
