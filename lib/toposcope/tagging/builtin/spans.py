"""From each word's probabilities to toponyms."""

import numpy as np

from toposcope.core.arrays import Flags, Floats, Indices, Mask
from toposcope.core.ragged import bounds_of, owners_of, ranges
from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.features import Features
from toposcope.tagging.builtin.network import Label
from toposcope.tagging.builtin.roles import Role
from toposcope.tagging.toponyms import Spans

# A doubtful word may complete a name, but the name's words must be likely ones on average.
# Less is asked of a name that the gazetteer gives to a prominent place.
_LEAST_FOR_WORD, _LEAST_FOR_NAME, _LEAST_FOR_PROMINENT = 0.25, 0.68, 0.4
_PROMINENT = 4


def join_spans(features: Features, chances: Floats) -> Spans:
    place, demonym, inside = (chances[:, label] for label in list(Label)[:3])
    total = place + demonym + inside
    named = total > _LEAST_FOR_WORD
    continues = named & np.roll(named, 1) & features.attached & (inside > place + demonym)
    first, last = _trimmed(features.role, named, continues)
    lengths = last + 1 - first
    sums = np.bincount(owners_of(bounds_of(lengths)), total[ranges(first, lengths)], len(first))
    code = np.where(lengths == 1, features.known[first, 0], features.known[first, 2])
    prominent = (code >> known.LEVEL_SHIFT & 7 >= _PROMINENT) | (code & known.ABBREVIATION > 0)
    likely = sums > np.where(prominent, _LEAST_FOR_PROMINENT, _LEAST_FOR_NAME) * lengths
    first, last = first[likely], last[likely]
    bounds = np.searchsorted(first, features.bounds)
    return Spans(bounds, features.start[first], features.end[last], demonym[first] > place[first])


def _trimmed(role: Flags, named: Mask, continues: Mask) -> tuple[Indices, Indices]:
    """The first and last word of each run: it starts as a name can, and ends with no link."""
    run = np.cumsum(~continues)
    openers = np.flatnonzero(named & (role >= Role.OPENER))
    closers = np.flatnonzero(named & (role != Role.LINK))
    first = openers[np.diff(run[openers], prepend=-1) > 0]
    last = closers[np.searchsorted(run[closers], run[first], "right") - 1]
    return first[role[last] != Role.OPENER], last[role[last] != Role.OPENER]
