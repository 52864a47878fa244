"""Each mention's weights over its candidates: a log-linear model, solved by mean field."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from toposcope.core.ragged import Array, bounds_of, owners_of, ranges
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.coherence import Coherence, cohere
from toposcope.resolver.evidence import Evidence
from toposcope.resolver.factors import score
from toposcope.resolver.groups import Groups, Wording
from toposcope.resolver.shards import Shard
from toposcope.resolver.ties import tie_groups

_PASSES = 3
_OPENING_HEAT = 1.5  # Flatter first weights let two small neighbours find each other.


class Surroundings(NamedTuple):
    """For each group: the candidate at the centre of its context, or -1, and that centre's pull."""

    anchor: Array
    support: Array
    share: Array


@dataclass(frozen=True)
class Beliefs:
    """The probability of each slot. What a group's slots leave over is that of an unknown place."""

    groups: Groups
    probability: Array
    surroundings: Surroundings


def flat_beliefs(shard: Shard, candidates: Candidates) -> Beliefs:
    """Each mention on its own, with equal weights and no unknown places."""
    name = candidates.number(shard.mentions["name"], shard.mention_doc_ids())
    lengths = np.append(np.diff(candidates.bounds), 0)[name]
    bounds, slots, own = (
        bounds_of(lengths),
        ranges(candidates.bounds[name], lengths),
        np.arange(len(name)),
    )
    groups = Groups(
        own, shard.column("doc"), own, shard.column("word"), bounds, slots, np.full(len(name), -1)
    )
    nowhere = Surroundings(np.full(len(name), -1), np.zeros(len(name)), np.zeros(len(name)))
    return Beliefs(groups, 1 / lengths[owners_of(bounds)], nowhere)


def weigh(
    shard: Shard, groups: Groups, wording: Wording, evidence: Evidence, candidates: Candidates
) -> tuple[Beliefs, Coherence]:
    """The beliefs, and the features of coherence that went into them."""
    factors, ties = candidates.factors, tie_groups(shard, groups, wording.described, evidence.hints)
    prominence = candidates.table["prominence"].to_numpy()
    fixed = prominence[groups.candidate] + score(wording.slots | evidence.slots, factors)
    unknown = score(wording.unknown, factors)
    probability = normalise(groups.bounds, fixed / _OPENING_HEAT, unknown / _OPENING_HEAT)
    for done in range(_PASSES):
        context = cohere(groups, ties, probability, candidates.geography, factors["continuity"])
        if not done:  # Until the context has spoken, a name's other uses only echo its prominence.
            del context.slots["same_place"]
        # Naming a capital says less than naming a village does about the hamlets around it.
        context.unknown["unknown_by_famous"] = np.append(np.clip(prominence - 4, 0, 6), 0)[
            context.anchor
        ]
        scores = fixed + score(context.slots, factors), unknown + score(context.unknown, factors)
        updated = normalise(groups.bounds, *scores)
        # All groups move at once, so two of them could swap places for ever without damping.
        probability = updated if done == _PASSES - 1 else 0.7 * updated + 0.3 * probability
    surroundings = Surroundings(context.anchor, context.anchor_support, context.anchor_share)
    return Beliefs(groups, probability, surroundings), context


def normalise(bounds: Array, scores: Array, unknown: Array) -> Array:
    """The softmax of each group's scores and its score for an unknown place."""
    group, odds = owners_of(bounds), np.exp(scores)
    return np.asarray(odds / (np.bincount(group, odds, len(unknown)) + np.exp(unknown))[group])
