"""Sparse counts of topics, and their likelihood."""

import math

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.core.topic_lists import Lists, lists_of, matrix_of


def count_topics(bounds: Indices, topics: Indices, size: int) -> sparse.csr_array:
    """How often each list holds each of `size` topics."""
    return matrix_of(_count(bounds, topics, size), size)


def log_likelihood(counts: sparse.csr_array, smoothing: float) -> float:
    """The rows' log-likelihood under a symmetric Dirichlet-multinomial, in their given order."""
    lists = lists_of(counts)
    return _log_beta(lists.bounds, lists.weight, smoothing, max(counts.shape[1], 1))


@compiled
def _count(bounds: Indices, topics: Indices, size: int) -> Lists:
    ends, place = np.zeros(len(bounds), np.int64), np.full(size, -1)
    listed, weight = np.empty(len(topics), np.int32), np.empty(len(topics), np.int32)
    filled = 0
    for row in range(len(bounds) - 1):
        for topic in topics[bounds[row] : bounds[row + 1]]:
            if topic < size:
                if place[topic] < ends[row]:
                    place[topic], listed[filled], weight[filled] = filled, topic, 0
                    filled += 1
                weight[place[topic]] += 1
        ends[row + 1] = filled
    return Lists(ends, listed[:filled].copy(), weight[:filled].copy())


@compiled
def _log_beta(bounds: Indices, weights: Floats, smoothing: float, size: int) -> float:
    """The sum over rows of log B(weights + smoothing) - log B(smoothing)."""
    total, each, whole = 0.0, math.lgamma(smoothing), math.lgamma(size * smoothing)
    small = np.array([math.lgamma(count + smoothing) for count in range(64)])
    for row in range(len(bounds) - 1):
        length = 0.0
        for weight in weights[bounds[row] : bounds[row + 1]]:
            is_small = weight < len(small) and weight == int(weight)
            total += (small[int(weight)] if is_small else math.lgamma(weight + smoothing)) - each
            length += weight
        total -= math.lgamma(length + size * smoothing) - whole
    return total
