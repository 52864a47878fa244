"""Classical multidimensional scaling."""

from typing import Any

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.core.errors import require_between
from toposcope.stats.matrices import relations

_MOST_FOR_ALL_EIGENVALUES = 300


def mds(distances: Any, dimensions: int = 2) -> Floats:
    """Points whose distances come nearest to the given ones, by Torgerson's method.

    The axes are the leading eigenvectors of -JDDJ / 2, where DD holds the squared distances and J
    centres. Rotation and reflection are arbitrary.

    Parameters
    ----------
    distances : array_like or DataFrame, shape (n, n)
    dimensions : int

    Returns
    -------
    ndarray, shape (n, dimensions)

    Examples
    --------
    >>> points = mds([[0, 3, 4], [3, 0, 5], [4, 5, 0]])
    >>> round(float(np.linalg.norm(points[1] - points[2])), 6)
    5.0
    """
    (given,) = relations({"the distance matrix": distances}, fewest=3)
    require_between("dimensions", dimensions, 1, given.size - 1)
    inner = np.square(given.values)
    np.fill_diagonal(inner, 0)
    means = inner.mean(axis=0, dtype=float)
    inner -= means
    inner -= (means - means.mean())[:, None]
    inner *= -0.5
    if given.size <= _MOST_FOR_ALL_EIGENVALUES:
        values, vectors = np.linalg.eigh(inner)
    else:
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).normal(size=given.size).astype(inner.dtype)
        values, vectors = eigsh(inner, dimensions, which="LA", v0=start)
    leading = np.argsort(-values)[:dimensions]
    points = vectors[:, leading].astype(float) * np.sqrt(np.maximum(values[leading], 0))
    farthest = points[np.abs(points).argmax(axis=0), np.arange(dimensions)]
    return points * np.where(farthest < 0, -1, 1)
