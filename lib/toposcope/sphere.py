"""Points and distances on the Earth, taken as a sphere."""

import numpy as np
from numpy.typing import ArrayLike

from toposcope.core.ragged import Array

EARTH_RADIUS_KM = 6371.0088


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Array:
    """Points in degrees as vectors of length 1, along the last axis."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def degrees_of(vectors: Array) -> tuple[Array, Array]:
    """The latitudes and longitudes that vectors of any length point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Array:
    """Great-circle distances. The arguments broadcast.

    >>> round(float(distance_km(51.5, -0.13, 48.86, 2.35)))
    343
    """
    phi1, phi2 = np.radians(lat1), np.radians(lat2)
    across = np.cos(phi1) * np.cos(phi2) * np.sin(np.radians(np.subtract(lon2, lon1)) / 2) ** 2
    haversine = np.sin((phi2 - phi1) / 2) ** 2 + across
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))
