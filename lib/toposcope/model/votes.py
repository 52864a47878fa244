"""The words' evidence: the regions that the rest of the corpus uses a section's words in."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.compilation import compiled
from toposcope.gazetteer.grid import positions_in
from toposcope.model.candidates import Candidates
from toposcope.model.counts import lists_of
from toposcope.model.groups import Groups, sections_of
from toposcope.model.kernel import Lists
from toposcope.model.shards import Shard, stable_order
from toposcope.ragged import Array, bounds_by_owner, owners_of

_WIDEST_WORD = 60  # A word with more topics than this says nothing about any.
_LEAST_FOCUS = 0.05
_LOCAL_KM = 150.0  # A wider place has no one cell to be voted for.


class Lexicon(NamedTuple):
    """A shard's words by topics. The first topics are the regions, `cells`."""

    counts: sparse.csr_array
    cells: Array
    totals: Array  # Of each region, over all words.


class _Sampled(NamedTuple):
    """The shard's tokens, by document and then by word."""

    bounds: Array
    word: Array
    topic: Array
    section: Array  # Within the document.
    openings: Array  # Each document's first section.


class _Regions(NamedTuple):
    of_slot: Array
    shares: Array
    neighbours: Array
    sharing: float


def word_votes(
    shard: Shard, groups: Groups, topics: Array | None, lexicon: Lexicon, candidates: Candidates
) -> Array:
    """For each slot, log (its cell's votes / the votes that the cell's size alone would get it).

    `topics` are the shard's own part of the lexicon, which is left out. None is no part.
    """
    regions = _Regions(
        positions_in(lexicon.cells, candidates.table["cell"].to_numpy()[groups.candidate]),
        lexicon.totals / max(lexicon.totals.sum(), 1),
        positions_in(lexicon.cells, candidates.grid.neighbours(lexicon.cells)),
        float(candidates.factors["neighbours"]),
    )
    sampled = _sampled(shard, topics, np.diff(lexicon.counts.indptr) <= _WIDEST_WORD)
    votes = _votes(groups, sampled, lists_of(lexicon.counts), regions, lexicon.counts.shape[1])
    return np.asarray(votes * (candidates.geography.radius_km[groups.candidate] < _LOCAL_KM))


def _sampled(shard: Shard, topics: Array | None, is_telling: Array) -> _Sampled:
    tokens, word = shard.tokens, owners_of(shard.tokens.word_bounds)
    kept = np.flatnonzero(is_telling[word])
    passage = tokens.owner[kept]
    passage[passage < 0] = tokens.toponym_passage[~passage[passage < 0]]
    doc, section = shard.passages["doc"].to_numpy().astype(np.int32), sections_of(shard)
    openings = np.append(section, section[-1] + 1)[bounds_by_owner(doc, len(shard.doc_ids))]
    bounds = bounds_by_owner(doc[passage], len(shard.doc_ids))
    order = stable_order(doc[passage], bounds)
    topic = np.full(len(order), -1) if topics is None else topics[kept[order]]
    within = (section - openings[doc])[passage[order]]
    return _Sampled(bounds, word[kept[order]], topic.astype(np.int32), within, openings)


@compiled
def _votes(groups: Groups, sampled: _Sampled, counts: Lists, regions: _Regions, size: int) -> Array:
    feature, own, group = np.zeros(len(groups.candidate)), np.zeros(size + 1), 0
    sections = np.diff(sampled.openings)
    # The last column has all that a section's words cast.
    votes = np.zeros((sections.max(), len(regions.shares) + 1), np.float32)
    while group < len(groups.doc):
        doc = groups.doc[group]
        votes[: sections[doc]] = 0
        _cast(votes, sampled, sampled.bounds[doc], sampled.bounds[doc + 1], counts, own)
        while group < len(groups.doc) and groups.doc[group] == doc:
            section = groups.section[group] - sampled.openings[doc]
            for slot in range(groups.bounds[group], groups.bounds[group + 1]):
                region = regions.of_slot[slot]
                got, due = votes[section, region], regions.shares[region]
                for neighbour in regions.neighbours[region]:
                    if neighbour >= 0:
                        got += regions.sharing * votes[section, neighbour]
                        due += regions.sharing * regions.shares[neighbour]
                feature[slot] = np.log((got + 0.5) / (due * votes[section, -1] + 0.5))
            group += 1
    return feature


@compiled
def _cast(votes: Array, sampled: _Sampled, first: int, end: int, counts: Lists, own: Array) -> None:
    """A document's words vote, once in each section. One that keeps to few regions weighs more."""
    regions = votes.shape[1] - 1
    while first < end:
        word, last = sampled.word[first], first
        while last < end and sampled.word[last] == word:
            own[sampled.topic[last]] += 1
            last += 1
        total, focus, previous = 0.0, 0.0, -1
        for at in range(counts.bounds[word], counts.bounds[word + 1]):
            count = counts.weight[at] - own[counts.topic[at]]
            total += count
            focus += count * count * (counts.topic[at] < regions)
        for token in range(first, last if focus > _LEAST_FOCUS * total * total else first):
            if sampled.section[token] != previous:
                previous, strength = sampled.section[token], focus / total**2 / (total + 2)
                for at in range(counts.bounds[word], counts.bounds[word + 1]):
                    if counts.topic[at] < regions:
                        vote = strength * (counts.weight[at] - own[counts.topic[at]])
                        votes[previous, counts.topic[at]] += vote
                        votes[previous, regions] += vote
        for token in range(first, last):
            own[sampled.topic[token]] = 0
        first = last
