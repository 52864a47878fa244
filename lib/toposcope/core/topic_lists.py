"""Sparse rows of topics, in the form that compiled loops take."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from toposcope.core.arrays import Indices


class Lists(NamedTuple):
    """A list of weighted topics for each passage, toponym or word."""

    bounds: Indices
    topic: Indices
    weight: NDArray[Any]  # Floats, or whole counts.


def matrix_of(lists: Lists, size: int) -> sparse.csr_array:
    parts = lists.weight, lists.topic, lists.bounds.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(lists.bounds) - 1, size))


def lists_of(matrix: sparse.csr_array) -> Lists:
    weights = matrix.data.astype(np.float32)
    return Lists(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), weights)
