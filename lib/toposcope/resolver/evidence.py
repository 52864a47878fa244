"""What the rest of the corpus says about each candidate.

A document's own share of every count is taken out first. Its words were drawn to agree with its
present places, and would otherwise only confirm them.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Counts, Floats, Indices, Mask
from toposcope.core.ragged import owners_of
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import COUNTRY, Candidates
from toposcope.resolver.groups import Groups, is_long
from toposcope.resolver.shards import Shard
from toposcope.resolver.votes import Lexicon, word_votes

_WHOLE = 1024  # One document's use of a name. Whole numbers add up the same in any order.
_HINT_KM = 150.0
_LEAST_HINT = 0.2


class Hints(NamedTuple):
    """Candidates that groups may lie near, in order of group."""

    group: Indices
    candidate: Indices
    share: Floats  # Of the name's tokens that are in the candidate's region.
    strength: Floats  # The log of the name's uses outside the group.


class Evidence(NamedTuple):
    of_place: Floats  # How many other documents mean each slot's place.
    of_country: Floats  # How many uses its country has.
    of_busiest: float  # How many the most used country has.
    votes: Floats  # Of the words, for each slot.
    hints: Hints


NO_HINTS = Hints(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0))


def own_usage(groups: Groups, probability: Floats) -> Counts:
    """Each slot's share of its document's use of its name."""
    scope = groups.doc * (groups.word.max(initial=0) + 1) + groups.word
    _, inverse, repeats = np.unique(scope, return_inverse=True, return_counts=True)
    shares = probability / repeats[inverse][owners_of(groups.bounds)]
    return np.rint(_WHOLE * shares).astype(np.int64)


def gather_evidence(
    shard: Shard,
    groups: Groups,
    own: tuple[Counts, Indices],
    corpus: tuple[Counts, Lexicon],
    candidates: Candidates,
) -> Evidence:
    """`corpus` is each candidate's usage and the lexicon; `own` is the shard's usage and topics."""
    (own_use, topics), (usage, lexicon), where = own, corpus, candidates.geography
    doc, candidate = groups.doc[owners_of(groups.bounds)], groups.candidate
    country = np.where(where.level < COUNTRY, where.country + 1, 0)
    by_country = np.bincount(country, usage, 1)

    def others(totals: Floats | Counts, key: Indices) -> Floats:
        _, inverse = np.unique(doc * len(totals) + key, return_inverse=True)
        return np.maximum(totals[key] - np.bincount(inverse, own_use)[inverse], 0) / _WHOLE

    used, in_country = others(usage, candidate), others(by_country, country[candidate])
    busiest = by_country[1:].max(initial=0) / _WHOLE
    votes = word_votes(shard, groups, topics, lexicon, candidates)
    hints = _hints(groups, usage, lexicon, _own_counts(shard, groups, topics), candidates)
    return Evidence(used, in_country, busiest, votes, hints)


def is_lacking(groups: Groups, candidates: Candidates) -> Mask:
    """Which groups have a name that no known place bears. Nearly every name has some minor one."""
    variant, obscurity = (candidates.table[name].to_numpy() for name in ("variant", "obscurity"))
    is_known = ((variant <= Variant.REWORDED) & (obscurity == 0))[groups.candidate]
    return np.bincount(owners_of(groups.bounds), is_known, len(groups.doc)) == 0


def _own_counts(shard: Shard, groups: Groups, topics: Indices) -> sparse.csr_array:
    """Groups by topics: the tokens of each one's name in its document, if that has several
    sections. A book's own hundred uses of a name are no second opinion."""
    tokens = np.flatnonzero(shard.tokens.owner < 0)
    group = groups.of_mention[~shard.tokens.owner[tokens]]
    names, name = np.unique(groups.doc * len(shard.words) + groups.word, return_inverse=True)
    is_counted = is_long(shard)[groups.doc[group]]
    entries = is_counted.astype(np.int32), (name[group], topics[tokens])
    return sparse.csr_array(entries, (len(names), int(topics.max(initial=0)) + 1))[name]


def _hints(
    groups: Groups, usage: Counts, lexicon: Lexicon, own: sparse.csr_array, candidates: Candidates
) -> Hints:
    """For each name that is not in the gazetteer, the busiest place where the sampler puts it."""
    usage = usage * (candidates.geography.radius_km < _HINT_KM)
    busiest, order = np.full(len(lexicon.cells), -1), np.argsort(usage, kind="stable")
    busiest[candidates.geography.topic[order]] = np.where(usage[order] > 0, order, -1)
    is_counted = own.sum(axis=1) > 0
    lacking = np.flatnonzero(
        (np.diff(groups.bounds) == 0) | (is_counted & is_lacking(groups, candidates))
    )
    own, is_counted = own[lacking], is_counted[lacking]
    own.resize(len(lacking), len(busiest))
    counts = (lexicon.counts[groups.word[lacking]][:, : len(busiest)] - own).tocoo()
    uses = np.bincount(groups.of_mention, minlength=len(groups.doc))[lacking] * ~is_counted
    total = np.bincount(counts.row, counts.data, len(lacking))
    share = counts.data / np.maximum(total, 1)[counts.row]
    strength = np.log1p(np.maximum(total - uses, 0))[counts.row]
    kept = (busiest[counts.col] >= 0) & (share > _LEAST_HINT) & (strength > 0)
    return Hints(lacking[counts.row[kept]], busiest[counts.col[kept]], share[kept], strength[kept])
