"""Which of a document's names bear on each other, and how much."""

from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import bounds_by_owner, owners_of, ranks_within
from toposcope.resolver.evidence import NO_HINTS
from toposcope.resolver.groups import CROWDED, Groups
from toposcope.resolver.interface import Choices
from toposcope.resolver.shards import Shard

NEGLIGIBLE = 0.01

_CLOSE_MENTIONS, _CLOSE_CHARACTERS, _CLOSE_WEIGHT = 4, 80.0, 2.0
_DESCRIPTION_CHARACTERS, _DESCRIPTION_WEIGHT = 150, 10.0
_BOOK_SECTIONS, _BOOK_PLACES, _BOOK_WEIGHT = 3, 30, 0.05
_ASIDE_WEIGHT = 0.01


class Neighbours(NamedTuple):
    """A group's context is the groups `first` to `last`, and above all its list of `close` ones."""

    first: Indices
    last: Indices
    weight: Floats  # How much each group counts for the others.
    bounds: Indices
    close: Indices
    closeness: Floats
    continuity: float  # What a group of the next section counts for.
    hints: tuple[Indices, Indices, Floats]  # Group, candidate and weight.


class Sources(NamedTuple):
    """Weighted candidates, in three runs of lists: each group's likely ones, each book's main
    places, and each group's hints. Only the first have a `group`; the others have -1."""

    bounds: Indices
    group: Indices
    candidate: Indices
    weight: Floats


def find_neighbours(choices: Choices, continuity: float, hint_weight: float) -> Neighbours:
    """A group's context is its section and the ones before and after, unless they are crowded."""
    shard, groups, size = choices.shard, choices.groups, len(choices.groups.doc)
    hinted = choices.evidence.hints if choices.evidence else NO_HINTS
    hints = hinted.group, hinted.candidate, hint_weight * hinted.share * hinted.strength
    low, high = (np.searchsorted(groups.doc, groups.doc, side) for side in ("left", "right"))
    section = groups.section
    roomy = np.append(np.bincount(section) <= CROWDED, False)
    before, after = (section + step * (roomy[section] & roomy[section + step]) for step in (-1, 1))
    first = np.maximum(np.searchsorted(section, before), low)
    last = np.minimum(np.searchsorted(section, after, "right"), high)
    weight = np.where(shard.column("aside"), _ASIDE_WEIGHT, 1.0)
    uses = np.bincount(groups.of_mention, weight, size)
    target, source, closeness = _close_mentions(shard)
    group = groups.of_mention[target]
    order, bounds = np.argsort(group, kind="stable"), bounds_by_owner(group, size)
    close = groups.of_mention[source[order]], (closeness * weight[source])[order]
    return Neighbours(first, last, np.minimum(uses, uses**0.3), bounds, *close, continuity, hints)


def gather_sources(groups: Groups, neighbours: Neighbours, probability: Floats) -> Sources:
    likely = np.flatnonzero(probability > NEGLIGIBLE)
    group, candidate = owners_of(groups.bounds)[likely], groups.candidate[likely]
    weight, size = probability[likely] * neighbours.weight[group], len(groups.doc)
    book, place, importance = _main_places(groups, groups.doc[group], candidate, weight)
    (hinted, hint, hint_weight), documents = neighbours.hints, groups.doc.max(initial=-1) + 1
    lists = np.concatenate([group, size + book, size + documents + hinted])
    return Sources(
        bounds_by_owner(lists, 2 * size + documents),
        np.append(group, np.full(len(lists) - len(group), -1)).astype(np.int64),
        np.concatenate([candidate, place, hint]),
        np.concatenate([weight, _BOOK_WEIGHT * importance, hint_weight]),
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


def _main_places(
    groups: Groups, doc: Indices, candidate: Indices, weight: Floats
) -> tuple[Indices, Indices, Floats]:
    """The places that each long document keeps coming back to."""
    opening = groups.section[np.searchsorted(groups.doc, doc)]
    closing = groups.section[np.searchsorted(groups.doc, doc, "right") - 1]
    in_book, span = closing - opening >= _BOOK_SECTIONS, candidate.max(initial=0) + 1
    pairs, inverse = np.unique((doc * span + candidate)[in_book], return_inverse=True)
    book, place = np.divmod(pairs, span)
    sections = np.bincount(inverse, weight[in_book])
    main = (ranks_within(book, sections) < _BOOK_PLACES) & (sections > 2)
    return book[main], place[main], np.log(sections[main])
