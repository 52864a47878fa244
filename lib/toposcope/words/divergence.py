"""The regions that are most alike, by the Jensen-Shannon divergence of their words."""

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.core.ragged import owners_of

type Compressed = tuple[Indices, Indices, Floats]  # A sparse matrix: bounds, positions and values.


def nearest_regions(
    profiles: sparse.csr_array, most: int
) -> tuple[Indices, Indices, Indices, Floats]:
    """Region, rank from 1, other region and divergence in bits, for each row's nearest rows.

    Rows are scaled to add up to 1. Two that share no word are 1 bit apart, and are not listed.
    """
    owner = owners_of(profiles.indptr)
    rows = profiles.copy()
    rows.data = profiles.data / np.bincount(owner, profiles.data)[owner]
    sides = [
        (side.indptr.astype(np.int64), side.indices.astype(np.int64), side.data.astype(np.float64))
        for side in (rows, rows.tocsc())
    ]
    others, overlaps = _nearest(sides[0], sides[1], most)
    region, rank = np.nonzero(overlaps)
    return region, rank + 1, others[region, rank], np.maximum(1 - overlaps[region, rank], 0)


@compiled
def _nearest(by_region: Compressed, by_word: Compressed, most: int) -> tuple[Indices, Floats]:
    """Only shared words bring the divergence below 1, so only those are visited."""
    (bounds, word, p), (word_bounds, region, q) = by_region, by_word
    regions = len(bounds) - 1
    others, overlaps = np.zeros((regions, most), np.int64), np.zeros((regions, most))
    overlap, p_log, q_log = np.zeros(regions), p * np.log2(p), q * np.log2(q)
    for own in range(regions):
        if bounds[own] == bounds[own + 1]:
            continue
        overlap[:] = 0
        for at in range(bounds[own], bounds[own + 1]):
            for other in range(word_bounds[word[at]], word_bounds[word[at] + 1]):
                both = p[at] + q[other]
                overlap[region[other]] += (both * np.log2(both) - p_log[at] - q_log[other]) / 2
        overlap[own] = 0
        for rank in range(most):
            best = overlap.argmax()
            others[own, rank], overlaps[own, rank], overlap[best] = best, overlap[best], 0
    return others, overlaps
