"""Lists of lists as flat arrays: list `i` is `values[bounds[i]:bounds[i + 1]]`."""

import numpy as np
from numpy.typing import ArrayLike

from toposcope.core.arrays import Counts, Floats, Indices


def bounds_of(lengths: ArrayLike) -> Indices:
    """The bounds of lists with the given lengths."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def bounds_by_owner(owners: Indices, lists: int) -> Indices:
    """The bounds of `lists` lists, given the list that each value belongs to."""
    return bounds_of(np.bincount(owners, minlength=lists))


def owners_of(bounds: Indices) -> Indices:
    """The list that each value belongs to."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ranges(starts: Indices, lengths: Counts) -> Indices:
    """The integers of every range `start, ..., start + length - 1`, one range after another."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def ranks_within(owners: Indices, scores: Floats) -> Indices:
    """Each value's rank in its own list, 0 for the highest score. Ties keep their order."""
    order = np.lexsort((-scores, owners))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return ranks


def best_of(bounds: Indices, scores: Floats) -> Indices:
    """The position of each list's first highest score, or -1 for an empty list."""
    filled = np.flatnonzero(np.diff(bounds))
    best = np.full(len(bounds) - 1, -1)
    if len(filled):
        highest = np.maximum.reduceat(scores, bounds[filled])
        tops = np.flatnonzero(scores == np.repeat(highest, np.diff(bounds)[filled]))
        best[filled] = tops[np.searchsorted(tops, bounds[filled])]
    return best
