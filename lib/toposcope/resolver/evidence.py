"""What the rest of the corpus says about each candidate.

A document's own share of every count is taken out first. Its words were drawn to agree with its
present places, and would otherwise only confirm them.
"""

from typing import NamedTuple

import numpy as np

from toposcope.core.ragged import Array, owners_of
from toposcope.resolver.candidates import COUNTRY, Candidates
from toposcope.resolver.factors import Features
from toposcope.resolver.groups import Groups
from toposcope.resolver.shards import Shard
from toposcope.resolver.votes import Lexicon, word_votes

_WHOLE = 1024  # One document's use of a name. Whole numbers add up the same in any order.
_HINT_KM = 150.0
_LEAST_HINT = 0.2


class Hints(NamedTuple):
    """Candidates that groups may lie near, in order of group."""

    group: Array
    candidate: Array
    weight: Array


class Evidence(NamedTuple):
    slots: Features
    hints: Hints


NO_EVIDENCE = Evidence({}, Hints(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)))


def own_usage(groups: Groups, probability: Array) -> Array:
    """Each slot's share of its document's use of its name."""
    scope = groups.doc * (groups.word.max(initial=0) + 1) + groups.word
    _, inverse, repeats = np.unique(scope, return_inverse=True, return_counts=True)
    shares = probability / repeats[inverse][owners_of(groups.bounds)]
    return np.rint(_WHOLE * shares).astype(np.int64)


def gather_evidence(
    shard: Shard,
    groups: Groups,
    own: tuple[Array, Array],
    corpus: tuple[Array, Lexicon],
    candidates: Candidates,
) -> Evidence:
    """`corpus` is each candidate's usage and the lexicon; `own` is the shard's usage and topics."""
    (own_use, topics), (usage, lexicon), where = own, corpus, candidates.geography
    doc, candidate = groups.doc[owners_of(groups.bounds)], groups.candidate
    country = np.where(where.level < COUNTRY, where.country + 1, 0)
    by_country = np.bincount(country, usage, 1)

    def others(totals: Array, key: Array) -> Array:
        _, inverse = np.unique(doc * len(totals) + key, return_inverse=True)
        return np.maximum(totals[key] - np.bincount(inverse, own_use)[inverse], 0) / _WHOLE

    used, in_country = others(usage, candidate), others(by_country, country[candidate])
    busiest = by_country[1:].max(initial=0) / _WHOLE
    slots = usage_features(groups, candidates, used, in_country, busiest)
    slots["words"] = word_votes(shard, groups, topics, lexicon, candidates)
    return Evidence(slots, _hints(groups, usage, lexicon, candidates))


def usage_features(
    groups: Groups, candidates: Candidates, used: Array, in_country: Array, busiest: float
) -> Features:
    """The corpus's own prior, from how many other documents mean each slot's place, how many uses
    its country has, and how many the most used country has."""
    group, candidate, where = owners_of(groups.bounds), groups.candidate, candidates.geography
    odds = np.exp(candidates.table["prominence"].to_numpy()[candidate])
    expected = odds / np.bincount(group, odds)[group]
    uses = np.bincount(group, used)[group]
    # Every corpus names foreign capitals and countries. It is the foreign village that is unlikely.
    obscure = 1 / (1 + (candidates.table["fame"].to_numpy()[candidate] / 80) ** 2)
    obscure *= (where.level[candidate] < COUNTRY) & (where.country[candidate] >= 0)
    at_home = (np.maximum(in_country - used, 0) + 20 + busiest / 100) / (1.01 * busiest + 20)
    return {
        # 0 where the corpus only does what prominence would have it do.
        "corpus_name": (used - expected * uses) / (uses + 5) * np.log1p(np.minimum(uses, 50)),
        "corpus_country": obscure * np.log(at_home),
    }


def _hints(groups: Groups, usage: Array, lexicon: Lexicon, candidates: Candidates) -> Hints:
    """For each name that is not in the gazetteer, the busiest place where the sampler puts it."""
    usage = usage * (candidates.geography.radius_km < _HINT_KM)
    busiest, order = np.full(len(lexicon.cells), -1), np.argsort(usage, kind="stable")
    busiest[candidates.geography.topic[order]] = np.where(usage[order] > 0, order, -1)
    lacking = np.flatnonzero(np.diff(groups.bounds) == 0)
    counts = lexicon.counts[groups.word[lacking]][:, : len(busiest)].tocoo()
    own = np.bincount(groups.of_mention, minlength=len(groups.doc))[lacking]
    total = np.bincount(counts.row, counts.data, len(lacking))
    share = counts.data / total[counts.row]
    weight = candidates.factors["hint"] * share * np.log1p(np.maximum(total - own, 0))[counts.row]
    kept = (busiest[counts.col] >= 0) & (share > _LEAST_HINT) & (weight > 0)
    return Hints(lacking[counts.row[kept]], busiest[counts.col[kept]], weight[kept])
