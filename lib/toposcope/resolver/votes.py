"""The words' evidence: the regions that the rest of the corpus uses a section's words in."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import bounds_by_owner, bounds_of, owners_of, ranges
from toposcope.core.topic_lists import Lists, lists_of
from toposcope.gazetteer.grid import positions_in
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.groups import Groups, sections_of
from toposcope.resolver.shards import Shard, stable_order

_WIDEST_WORD = 60  # A word with more topics than this says nothing about any.
_NOISE = 0.2  # A stray draw gives this much, and must not tip a tie this way and that each night.
_LEAST_FOCUS = 0.05


class Lexicon(NamedTuple):
    """A shard's words by topics. The first topics are the regions, `cells`."""

    counts: sparse.csr_array
    cells: Indices
    totals: Floats  # Of each region, over all words.


class _Sampled(NamedTuple):
    """The shard's tokens, by document and then by word."""

    bounds: Indices
    word: Indices
    topic: Indices
    section: Indices  # Within the document.
    first_sections: Indices  # Each document's first section.


class _Regions(NamedTuple):
    """Each candidate's regions: its own cell, or else the cells that it covers."""

    bounds: Indices
    region: Indices
    shares: Floats  # Of each region in the corpus.


def word_votes(
    shard: Shard, groups: Groups, topics: Indices | None, lexicon: Lexicon, candidates: Candidates
) -> Floats:
    """For each slot, log (its cells' votes / the votes that their size alone would get it).

    `topics` are the shard's own part of the lexicon, which is left out. None is no part.
    """
    sampled = _sampled(shard, topics, np.diff(lexicon.counts.indptr) <= _WIDEST_WORD)
    counts, regions = lists_of(lexicon.counts), _regions(lexicon, candidates)
    votes = _votes(groups, sampled, counts, regions, lexicon.counts.shape[1])
    return np.asarray(votes - np.clip(votes, -_NOISE, _NOISE))


def _regions(lexicon: Lexicon, candidates: Candidates) -> _Regions:
    covered = np.diff(candidates.cover_bounds)
    starts = np.where(
        covered, candidates.cover_bounds[:-1], len(candidates.cover) + np.arange(len(covered))
    )
    lengths = np.maximum(covered, 1) * candidates.fully_covered
    topics = np.append(candidates.cover, candidates.geography.topic)[ranges(starts, lengths)]
    region = positions_in(lexicon.cells, candidates.cells)[topics]
    return _Regions(
        bounds_of(lengths), region, lexicon.totals / max(float(lexicon.totals.sum()), 1)
    )


def _sampled(shard: Shard, topics: Indices | None, is_regional: Mask) -> _Sampled:
    tokens, word = shard.tokens, owners_of(shard.tokens.word_bounds)
    kept = np.flatnonzero(is_regional[word])
    passage = tokens.owner[kept]
    passage[passage < 0] = tokens.toponym_passage[~passage[passage < 0]]
    doc, section = shard.passages["doc"].to_numpy().astype(np.int32), sections_of(shard)
    first_sections = np.append(section, section[-1] + 1)[bounds_by_owner(doc, len(shard.doc_ids))]
    bounds = bounds_by_owner(doc[passage], len(shard.doc_ids))
    order = stable_order(doc[passage], bounds)
    topic = np.full(len(order), -1) if topics is None else topics[kept[order]]
    within = (section - first_sections[doc])[passage[order]]
    return _Sampled(bounds, word[kept[order]], topic.astype(np.int32), within, first_sections)


@compiled
def _votes(
    groups: Groups, sampled: _Sampled, counts: Lists, regions: _Regions, size: int
) -> Floats:
    feature, own, group = np.zeros(len(groups.candidate)), np.zeros(size + 1), 0
    sections = np.diff(sampled.first_sections)
    # The last column has the sum of a section's votes.
    votes = np.zeros((sections.max(), len(regions.shares) + 1), np.float32)
    while group < len(groups.doc):
        doc = groups.doc[group]
        votes[: sections[doc]] = 0
        _add_votes(votes, sampled, doc, counts, own)
        while group < len(groups.doc) and groups.doc[group] == doc:
            section = groups.section[group] - sampled.first_sections[doc]
            for slot in range(groups.bounds[group], groups.bounds[group + 1]):
                candidate, got, due = groups.candidate[slot], 0.0, 0.0
                for at in range(regions.bounds[candidate], regions.bounds[candidate + 1]):
                    got += votes[section, regions.region[at]]
                    due += regions.shares[regions.region[at]]
                feature[slot] = np.log((got + 0.5) / (due * votes[section, -1] + 0.5))
            group += 1
    return feature


@compiled
def _add_votes(votes: Floats, sampled: _Sampled, doc: int, counts: Lists, own: Floats) -> None:
    """A document's words vote, once in each section. One that keeps to few regions weighs more."""
    regions, first, end = votes.shape[1] - 1, sampled.bounds[doc], sampled.bounds[doc + 1]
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
