"""What the rest of the corpus says about each candidate.

A document's own share of every count is taken out first. Its words were drawn to agree with its
present places, and would otherwise only confirm them.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from toposcope.compilation import compiled, inlined
from toposcope.model.candidates import COUNTRY, Candidates, Geography
from toposcope.model.counts import lists_of
from toposcope.model.factors import Features
from toposcope.model.groups import Groups, sections_of
from toposcope.model.kernel import Lists
from toposcope.model.shards import Shard, stable_order
from toposcope.ragged import Array, bounds_by_owner, owners_of

_WHOLE = 1024  # One document's use of a name. Whole numbers add up the same in any order.
_WIDEST_WORD = 60  # A word with more topics than this says nothing about any.
_LOCAL_KM = 150.0


class Corpus(NamedTuple):
    """The corpus as one shard needs it."""

    usage: Array  # Of each candidate, summed over documents.
    counts: sparse.csr_array  # The shard's words by topics.
    totals: Array  # Of each topic.


class Hints(NamedTuple):
    """Candidates that groups may lie near, in order of group."""

    group: Array
    candidate: Array
    weight: Array


class Evidence(NamedTuple):
    slots: Features
    hints: Hints


NO_EVIDENCE = Evidence({}, Hints(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)))


class _Sampled(NamedTuple):
    """The shard's tokens, by document and then by word."""

    bounds: Array
    word: Array
    topic: Array
    section: Array  # Within the document.


def own_usage(groups: Groups, probability: Array) -> Array:
    """Each slot's share of its document's use of its name."""
    scope = groups.doc * (groups.word.max(initial=0) + 1) + groups.word
    _, inverse, repeats = np.unique(scope, return_inverse=True, return_counts=True)
    shares = probability / repeats[inverse][owners_of(groups.bounds)]
    return np.rint(_WHOLE * shares).astype(np.int64)


def gather_evidence(
    shard: Shard,
    groups: Groups,
    own: Array,
    topics: Array | None,
    corpus: Corpus,
    candidates: Candidates,
) -> Evidence:
    """`own` and `topics` are what the shard itself has put into `corpus`. None is nothing."""
    where, group = candidates.geography, owners_of(groups.bounds)
    doc, candidate = groups.doc[group], groups.candidate
    is_local = where.radius_km < _LOCAL_KM

    def elsewhere(key: Array, counted: Array | bool = True) -> Array:
        """The other documents' usage of the candidates that share each slot's key."""
        totals = np.bincount(key + 1, corpus.usage * counted)
        _, inverse = np.unique(doc * len(totals) + key[candidate] + 1, return_inverse=True)
        mine = np.bincount(inverse, own * np.broadcast_to(counted, key.shape)[candidate])
        return np.maximum(totals[key[candidate] + 1] - mine[inverse], 0) / _WHOLE

    used = elsewhere(np.arange(len(where.topic)))
    odds = np.exp(candidates.table["prominence"].to_numpy()[candidate] / 2)
    expected = odds / np.bincount(group, odds)[group]
    uses = np.bincount(group, used)[group]
    in_country = (
        elsewhere(where.country, where.level < COUNTRY) - used * (where.level < COUNTRY)[candidate]
    )
    busiest = (
        np.bincount(where.country + 1, corpus.usage * (where.level < COUNTRY)).max(initial=0)
        / _WHOLE
    )
    obscure = 1 / (1 + (candidates.table["fame"].to_numpy()[candidate] / 80) ** 2)
    obscure *= (where.level < COUNTRY)[candidate] & (where.country >= 0)[candidate]
    foreign = np.log((np.maximum(in_country, 0) + 20 + busiest / 100) / (1.01 * busiest + 20))
    in_cell = np.maximum(elsewhere(where.topic, is_local) - used * is_local[candidate], 0)
    typical = _typical(np.bincount(where.topic, corpus.usage * is_local) / _WHOLE)
    slots = {
        "corpus_name": np.clip(np.log((used / expected + 2) / (uses + 2)), -2, 3),
        "corpus_region": obscure * np.log((in_cell + 2 + typical / 10) / (1.1 * typical + 2)),
        "corpus_country": obscure * foreign,
        "words": _word_feature(shard, groups, topics, corpus, candidates) * is_local[candidate],
    }
    return Evidence(slots, _hints(groups, corpus, candidates))


def _hints(groups: Groups, corpus: Corpus, candidates: Candidates) -> Hints:
    """For each name that is not in the gazetteer, the busiest place where the sampler puts it."""
    where = candidates.geography
    usage = corpus.usage * (where.radius_km < _LOCAL_KM)
    busiest = np.full(len(candidates.cells), -1)
    order = np.argsort(usage, kind="stable")
    busiest[where.topic[order]] = np.where(usage[order] > 0, order, -1)
    lacking = np.flatnonzero(np.diff(groups.bounds) == 0)
    counts = corpus.counts[groups.word[lacking]][:, : len(busiest)].tocoo()
    own = np.bincount(groups.of_mention, minlength=len(groups.doc))[lacking]
    total = np.bincount(counts.row, counts.data, len(lacking))
    weight = counts.data / total[counts.row] * np.log1p(np.maximum(total - own, 0))[counts.row]
    kept = (busiest[counts.col] >= 0) & (counts.data > 0.2 * total[counts.row]) & (weight > 0)
    return Hints(lacking[counts.row[kept]], busiest[counts.col[kept]], weight[kept])


def _typical(usage: Array) -> float:
    """The usage of the cell that an average mention is in."""
    return float(usage @ usage / max(usage.sum(), 1))


def _word_feature(
    shard: Shard, groups: Groups, topics: Array | None, corpus: Corpus, candidates: Candidates
) -> Array:
    tokens, regions = shard.tokens, len(candidates.cells)
    passage = tokens.owner.copy()
    passage[passage < 0] = tokens.toponym_passage[~passage[passage < 0]]
    passage_doc, section = shard.passages["doc"].to_numpy(), sections_of(shard)
    opening = np.append(
        section[np.searchsorted(passage_doc, np.arange(len(shard.doc_ids)))], section[-1] + 1
    )
    telling = np.diff(corpus.counts.indptr) <= _WIDEST_WORD
    word = owners_of(tokens.word_bounds)
    kept = np.flatnonzero(telling[word])
    doc = passage_doc[passage[kept]].astype(np.int32)
    bounds = bounds_by_owner(doc, len(shard.doc_ids))
    order = kept[stable_order(doc, bounds)]
    topic = np.full(len(order), -1, np.int32) if topics is None else topics[order].astype(np.int32)
    sampled = _Sampled(bounds, word[order], topic, (section - opening[passage_doc])[passage[order]])
    neighbours = candidates.topics_of(candidates.grid.neighbours(candidates.cells))
    shares = corpus.totals[:regions] / max(corpus.totals[:regions].sum(), 1)
    return _votes(
        groups,
        candidates.geography,
        sampled,
        opening,
        lists_of(corpus.counts),
        (shares, neighbours, candidates.factors["neighbours"]),
        len(corpus.totals),
    )


@compiled
def _votes(
    groups: Groups,
    where: Geography,
    sampled: _Sampled,
    opening: Array,
    counts: Lists,
    regions: tuple[Array, Array, float],
    size: int,
) -> Array:
    """log (a section's words' votes for a slot's cell / the votes that its size would get it)."""
    shares, neighbours, sharing = regions
    feature, own, group = np.zeros(len(groups.candidate)), np.zeros(size), 0
    longest = np.diff(opening).max()
    votes, cast = np.zeros((longest, len(shares)), np.float32), np.zeros(longest)
    while group < len(groups.doc):
        doc = groups.doc[group]
        votes[: opening[doc + 1] - opening[doc]], cast[: opening[doc + 1] - opening[doc]] = 0, 0
        first = sampled.bounds[doc]
        while first < sampled.bounds[doc + 1]:
            last = first
            while last < sampled.bounds[doc + 1] and sampled.word[last] == sampled.word[first]:
                own[sampled.topic[last]] += sampled.topic[last] >= 0
                last += 1
            _cast(votes, cast, sampled, first, last, counts, own)
            for token in range(first, last):
                own[sampled.topic[token]] = 0
            first = last
        while group < len(groups.doc) and groups.doc[group] == doc:
            section = groups.section[group] - opening[doc]
            for slot in range(groups.bounds[group], groups.bounds[group + 1]):
                topic = where.topic[groups.candidate[slot]]
                got, due = votes[section, topic], shares[topic]
                for neighbour in neighbours[topic]:
                    if neighbour >= 0:
                        got += sharing * votes[section, neighbour]
                        due += sharing * shares[neighbour]
                feature[slot] = np.log((got + 0.5) / (due * cast[section] + 0.5))
            group += 1
    return feature


@inlined
def _cast(
    votes: Array, cast: Array, sampled: _Sampled, first: int, last: int, counts: Lists, own: Array
) -> Any:
    """One word's votes, once for each section that uses it. A focused word's count for more."""
    low, high = counts.bounds[sampled.word[first]], counts.bounds[sampled.word[first] + 1]
    total = focus = 0.0
    for at in range(low, high):
        count = counts.weight[at] - own[counts.topic[at]]
        total += count
        focus += count * count * (counts.topic[at] < votes.shape[1])
    if focus < 0.05 * total * total or total <= 0:
        return
    strength, previous = focus / (total * total) / (total + 2), -1
    for token in range(first, last):
        if sampled.section[token] != previous:
            previous = sampled.section[token]
            for at in range(low, high):
                if counts.topic[at] < votes.shape[1]:
                    vote = strength * (counts.weight[at] - own[counts.topic[at]])
                    votes[previous, counts.topic[at]] += vote
                    cast[previous] += vote
