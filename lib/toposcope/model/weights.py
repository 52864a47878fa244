"""Each mention's weights over its candidates."""

from dataclasses import dataclass

import numpy as np

from toposcope.model.candidates import Candidates
from toposcope.model.shards import Shard
from toposcope.ragged import Array, bounds_of, owners_of, ranges


@dataclass(frozen=True)
class Beliefs:
    """Mentions of one name that stand close together form a group, which means one place.

    Group g has the slots `bounds[g]` to `bounds[g + 1]`, one for each candidate. The probability
    that they leave over is that of a place which the gazetteer lacks.
    """

    group: Array  # Of each mention.
    bounds: Array
    candidate: Array
    probability: Array


def flat_beliefs(shard: Shard, candidates: Candidates) -> Beliefs:
    """Each mention on its own, with equal weights."""
    name = candidates.number(shard.mentions["name"])
    lengths = np.append(np.diff(candidates.bounds), 0)[name]
    bounds = bounds_of(lengths)
    slots = ranges(candidates.bounds[name], lengths)
    return Beliefs(np.arange(len(name)), bounds, slots, 1 / lengths[owners_of(bounds)])


def weigh(shard: Shard, candidates: Candidates) -> Beliefs:
    flat = flat_beliefs(shard, candidates)
    odds, owners = (
        np.exp(candidates.table["prominence"].to_numpy()[flat.candidate]),
        owners_of(flat.bounds),
    )
    return Beliefs(
        flat.group, flat.bounds, flat.candidate, odds / np.bincount(owners, odds)[owners]
    )
