"""Matrices of distances, made a band of rows at a time so that they need no scratch copies."""

from collections.abc import Callable

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.sphere import distance_km

_BAND = 128
_MOST_IN_DOUBLE_PRECISION = 4000


def pairwise(size: int, band: Callable[[slice, slice], Floats]) -> Floats:
    """The symmetric matrix, with a zero diagonal, whose blocks `band` gives."""
    matrix = np.empty((size, size), float if size <= _MOST_IN_DOUBLE_PRECISION else np.float32)
    for start in range(0, size, _BAND):
        rows, later = slice(start, start + _BAND), slice(start, None)
        matrix[rows, later] = band(rows, later)
        matrix[later, rows] = matrix[rows, later].T
        corner = np.triu(matrix[rows, rows], 1)
        matrix[rows, rows] = corner + corner.T
    return matrix


def cosine_distances(vectors: Floats) -> Floats:
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    # Rounded, so that equal vectors are exactly 0 apart.
    return pairwise(len(units), lambda a, b: np.maximum(1 - units[a] @ units[b].T, 0).round(14))


def great_circles(lat: Floats, lon: Floats) -> Floats:
    return pairwise(len(lat), lambda a, b: distance_km(lat[a, None], lon[a, None], lat[b], lon[b]))


def log_ratios(amounts: Floats) -> Floats:
    logs = np.log(amounts)
    return pairwise(len(logs), lambda a, b: abs(logs[a, None] - logs[b]))


def logarithms(matrix: Floats) -> Floats:
    return pairwise(len(matrix), lambda a, b: np.log(np.maximum(matrix[a, b], 1e-30)))
