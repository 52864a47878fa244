"""Mentions per 10,000 words, with intervals from a bootstrap over documents."""

from functools import cache
from itertools import pairwise

import numpy as np

from toposcope.core.arrays import Counts, Floats, Indices
from toposcope.core.ragged import bounds_by_owner
from toposcope.store.reading import Run

PER_WORDS = 10_000

_RESAMPLES = 1000
_TAIL = 25  # Resamples beyond each end of the 95% interval.
_MOST_UNITS = 1000  # More documents than this are resampled in so many random bundles.
_GROUPS_AT_ONCE = 2000


def count_words(run: Run) -> dict[str, int]:
    """Each document's number of words, which are what stands between spaces and line breaks."""
    import pyarrow as pa

    found: dict[str, int] = {}
    for rows in run.batches("documents", ["doc_id", "text"]):
        for texts, ids in zip(rows["text"].chunks, rows["doc_id"].chunks, strict=True):
            _, offsets, data = texts.cast(pa.large_binary()).buffers()
            bounds = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
            is_ink = np.frombuffer(data or b"", np.uint8) > ord(" ")
            starts = np.empty_like(is_ink)
            np.greater(is_ink[1:], is_ink[:-1], out=starts[1:])
            firsts = bounds[bounds < len(is_ink)]
            starts[firsts] = is_ink[firsts]
            counts = (np.count_nonzero(starts[a:b]) for a, b in pairwise(bounds.tolist()))
            found.update(zip(ids.to_pylist(), map(int, counts), strict=True))
    return found


def rate_intervals(
    words: Counts, stratum: Indices, group: Indices, doc: Indices, mentions: Counts
) -> Floats:
    """The 95% percentile interval of each group's rate, as (groups, 2). NaN for a lone document.

    `words` and `stratum` are by document, in order of stratum and else in random order. The other
    arrays say how many `mentions` a `group` has in a `doc`, in order of group. Groups are in order
    of stratum too. A group's rate is over all the documents of its stratum, which are resampled.
    """
    doc_bounds = bounds_by_owner(stratum, 0)
    row_bounds = bounds_by_owner(stratum[doc], len(doc_bounds) - 1)
    intervals = np.full((group.max(initial=-1) + 1, 2), np.nan)
    draw = cache(_draws)
    for at in np.flatnonzero((np.diff(doc_bounds) > 1) & (np.diff(row_bounds) > 0)):
        first, last = doc_bounds[at : at + 2]
        units = min(last - first, _MOST_UNITS)
        drawn = draw(units)
        sizes = np.bincount(np.arange(last - first) % units, words[first:last]) @ drawn
        for low in range(group[row_bounds[at]], group[row_bounds[at + 1] - 1] + 1, _GROUPS_AT_ONCE):
            high = min(low + _GROUPS_AT_ONCE, group[row_bounds[at + 1] - 1] + 1)
            rows = slice(*np.searchsorted(group, [low, high]))
            cells = (group[rows] - low) * units + (doc[rows] - first) % units
            counts = np.bincount(cells, mentions[rows], (high - low) * units).astype(np.float32)
            rates = counts.reshape(-1, units) @ drawn
            rates *= PER_WORDS / np.maximum(sizes, 1)
            rates.sort(axis=1)
            intervals[low:high] = rates[:, [_TAIL, -_TAIL - 1]]
    return intervals


def _draws(units: int) -> Floats:
    """How often each unit is drawn in each resample, as (units, resamples)."""
    picks = np.random.default_rng(0).integers(units, size=(units, _RESAMPLES))
    cells = (picks * _RESAMPLES + np.arange(_RESAMPLES)).ravel()
    return np.bincount(cells, minlength=picks.size).reshape(picks.shape).astype(np.float32)
