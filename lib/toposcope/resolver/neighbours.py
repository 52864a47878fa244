"""Which of a document's names bear on each other, and how much."""

from typing import Any, NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import bounds_by_owner, owners_of
from toposcope.resolver.evidence import NO_HINTS
from toposcope.resolver.groups import Groups
from toposcope.resolver.interface import Choices
from toposcope.resolver.shards import Shard

NEGLIGIBLE = 0.01

_CLOSE_MENTIONS, _CLOSE_CHARACTERS, _CLOSE_WEIGHT = 4, 80.0, 2.0
_DESCRIPTION_CHARACTERS, _DESCRIPTION_WEIGHT = 150, 10.0
_ASIDE_WEIGHT, _HOME_WEIGHT = 0.01, 1.5


class Neighbours(NamedTuple):
    """A group's context is the groups `first` to `last`, and above all its list of `close` ones."""

    first: Indices
    last: Indices
    weight: Floats  # How much each group counts for the others.
    bounds: Indices
    close: Indices
    closeness: Floats
    hints: tuple[Indices, Indices, Floats]  # Group, candidate and weight.


class Sources(NamedTuple):
    """Weighted candidates, in two runs of lists: each group's likely ones, and each group's hints.
    Only the first have a `group`; the others have -1."""

    bounds: Indices
    group: Indices
    candidate: Indices
    weight: Floats


def find_neighbours(choices: Choices, hint_weight: float) -> Neighbours:
    """A group's context is its own section."""
    shard, groups, size = choices.shard, choices.groups, len(choices.groups.doc)
    hinted = choices.evidence.hints if choices.evidence else NO_HINTS
    hints = hinted.group, hinted.candidate, hint_weight * hinted.share * hinted.strength
    first, last = (np.searchsorted(groups.section, groups.section, s) for s in ("left", "right"))
    weight = np.where(shard.column("aside"), _ASIDE_WEIGHT, 1.0)
    uses = np.bincount(groups.of_mention, weight, size)
    if choices.candidates.corrections:  # An exception must not draw its namesakes along.
        uses[choices.group[choices.candidates.corrected_alone[groups.candidate]]] = 0
    target, source, closeness = _close_mentions(shard)
    group = groups.of_mention[target]
    order, bounds = np.argsort(group, kind="stable"), bounds_by_owner(group, size)
    close = groups.of_mention[source[order]], (closeness * weight[source])[order]
    return Neighbours(first, last, np.minimum(uses, uses**0.3), bounds, *close, hints)


def hint_homes(neighbours: Neighbours, home: Indices) -> Neighbours:
    """Add each group's `home`, or -1, as a place that it may lie near if it is unknown."""
    own = np.flatnonzero(home >= 0)
    added: tuple[Any, ...] = own, home[own], np.full(len(own), _HOME_WEIGHT)
    group, candidate, weight = (np.append(neighbours.hints[at], added[at]) for at in range(3))
    order = np.argsort(group, kind="stable")
    return neighbours._replace(hints=(group[order], candidate[order], weight[order]))


def gather_sources(groups: Groups, neighbours: Neighbours, probability: Floats) -> Sources:
    likely = np.flatnonzero(probability > NEGLIGIBLE)
    group, candidate = owners_of(groups.bounds)[likely], groups.candidate[likely]
    weight, size = probability[likely] * neighbours.weight[group], len(groups.doc)
    hinted, hint, hint_weight = neighbours.hints
    return Sources(
        bounds_by_owner(np.append(group, size + hinted), 2 * size),
        np.append(group, np.full(len(hinted), -1)).astype(np.int64),
        np.append(candidate, hint),
        np.append(weight, hint_weight),
    )


def _close_mentions(shard: Shard) -> tuple[Indices, Indices, Floats]:
    doc, start, end = map(shard.column, ("doc", "start_char", "end_char"))
    described = np.flatnonzero(shard.column("described"))
    pairs, container = [], described + shard.column("to_partner")[described]
    for step in range(1, _CLOSE_MENTIONS + 1):
        at = np.flatnonzero(doc[step:] == doc[:-step])
        gap = np.maximum(start[at + step] - end[at], 0)
        closeness = _CLOSE_WEIGHT / (1 + (gap / _CLOSE_CHARACTERS) ** 2) / step**0.5
        pairs += [(at, at + step, closeness), (at + step, at, closeness)]
        later = np.minimum(container + step - 1, len(doc) - 1)
        near = (doc[later] == doc[container]) & (
            start[later] - end[container] < _DESCRIPTION_CHARACTERS
        )
        pairs += [
            (described[near], later[near], np.full(near.sum(), _DESCRIPTION_WEIGHT / step**0.5))
        ]
    target, source, closeness = map(np.concatenate, zip(*pairs, strict=True))
    return target, source, closeness
