"""What each name of a long document says about the setting, and the setting that follows."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import bounds_by_owner, bounds_of
from toposcope.core.topic_lists import Lists, lists_of
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.journeys import is_long_journey
from toposcope.resolver.narrative.setting import (
    KEPT_STATES,
    Motion,
    Observations,
    Places,
    follow,
)
from toposcope.resolver.narrative.travel_cues import Cue, cue_scores
from toposcope.resolver.weights import Weights

_LEAST_ODDS = 0.1
_FARTHEST_LOCAL_KM = 250.0  # "A thousand miles from Cairo" is not near it.
_USES_BY_RENOWN, _TELLING_USES = 0.4, 800.0
_WIDEST_STATE_KM = 200.0


class Trust(NamedTuple):
    """How far names are believed."""

    gain: float = 5.3  # The log of how much a local name narrows down the world.
    renown: float = 0.3  # How much less a better-known place says.
    extent: float = 1.3
    demonym: float = -3.0
    context: float = 0.7  # The part of the resolver's beliefs, beside a name's prominence.
    lacking: float = 0.5  # The prominence of a place that the gazetteer lacks.
    repeats: float = 0.4  # n uses of a name in a section count as n to this power.
    habit: float = 0.15  # A name that n sections use counts for less in each by this power.
    passage: float = 6.0  # The most that one passage can say, in nats.
    travelled: float = 2.0  # And more, if it tells of travelling.


def renown(candidates: Candidates) -> Floats:
    """How well known each candidate is, whatever it is called: 0 for a hamlet, 7 for London."""
    fame, population = (candidates.table[name].to_numpy() for name in ("fame", "population"))
    return np.asarray(0.5 * np.log(np.maximum(fame, 1)) + 0.45 * np.log1p(population / 1000))


def familiarity(choices: Choices) -> Floats:
    """For each slot, the log of how many other documents mean its place.

    A small corpus cannot tell, so there the place's renown stands in.
    """
    expected = _USES_BY_RENOWN * np.maximum(renown(choices.candidates) - 1, 0)
    if not choices.evidence:
        return expected[choices.groups.candidate]
    doubt = 1 / (1 + (choices.evidence.of_busiest / _TELLING_USES) ** 2)
    used = np.log1p(choices.evidence.of_place)
    return np.maximum(used, doubt * expected[choices.groups.candidate])


def names_of(choices: Choices) -> Indices:
    """A number for each group's name in its document."""
    groups = choices.groups
    keys = groups.doc * np.int64(len(choices.shard.words)) + groups.word
    return np.unique(keys, return_inverse=True)[1]


def prior_of(choices: Choices, lacking: float) -> Floats:
    """Each slot's probability by prominence alone."""
    odds = np.exp(choices.candidates.prominence[choices.groups.candidate])
    totals = np.bincount(choices.group, odds, len(choices.groups.doc)) + np.exp(lacking)
    return np.asarray(odds / totals[choices.group])


def observe(choices: Choices, probability: Floats, weights: Weights, trust: Trust) -> Observations:
    shard, groups, size = choices.shard, choices.groups, len(choices.groups.doc)
    travel, passage = shard.column("travel"), shard.column("passage")
    local = np.exp(cue_scores(travel, "local", weights) + trust.demonym * shard.column("demonym"))
    local *= ~shard.column("aside") & (travel & Cue.APPARATUS == 0)
    local *= shard.column("away_km") < _FARTHEST_LOCAL_KM
    local *= is_long_journey(shard)[shard.column("doc")]
    group, name = groups.of_mention, names_of(choices)
    total, most = np.bincount(group, local, size), np.zeros(size)
    np.maximum.at(most, group, local)
    counts = (total / (most + 1e-9)) ** trust.repeats * np.bincount(name)[name] ** -trust.habit
    shares = (local * (counts / (total + 1e-9))[group]).astype(np.float32)
    named = sparse.csr_array((shares, (group, passage)), (size, len(shard.passages)))

    radius = choices.candidates.geography.radius_km
    gain = trust.gain - trust.renown * renown(choices.candidates)
    gain = np.exp(gain) / (1 + radius / 100) ** trust.extent
    odds = probability**trust.context * prior_of(choices, trust.lacking) ** (1 - trust.context)
    odds *= gain[groups.candidate] * most[choices.group]
    kept = np.flatnonzero(odds > _LEAST_ODDS)
    bounds = bounds_by_owner(choices.group[kept], size)
    places = Lists(bounds, groups.candidate[kept].astype(np.int32), odds[kept].astype(np.float32))

    tells = (travel & (Cue.WE_TRAVEL | Cue.DATELINE) > 0) & (travel & Cue.INTENDING == 0)
    travelled = np.bincount(passage, tells, len(shard.passages)) > 0
    return Observations(
        places, lists_of(named), np.exp(-trust.passage - trust.travelled * travelled)
    )


def find_setting(choices: Choices, seen: Observations, motion: Motion) -> Lists:
    """For each passage, the candidates near which it may be set, the likeliest first.

    The lists of a short document's passages are empty.
    """
    shard, where = choices.shard, places_of(choices.candidates)
    documents = len(shard.doc_ids)
    groups = bounds_by_owner(choices.groups.doc, documents).tolist()
    passages = bounds_by_owner(shard.passages["doc"].to_numpy(), documents).tolist()
    states = np.full((len(shard.passages), KEPT_STATES), -1, np.int32)
    chances = np.zeros(states.shape, np.float32)
    for doc in np.flatnonzero(np.diff(seen.places.bounds[groups])).tolist():
        own, span = (groups[doc], groups[doc + 1]), (passages[doc], passages[doc + 1])
        rows = slice(*seen.places.bounds[list(own)])
        ranked, inverse = np.unique(seen.places.topic[rows], return_inverse=True)
        merit = np.bincount(inverse, np.log1p(seen.places.weight[rows]))
        merit *= np.where(where.radius_km[ranked] > _WIDEST_STATE_KM, 0.02, 1)
        ranked = ranked[np.argsort(-merit, kind="stable")]
        states[slice(*span)], chances[slice(*span)] = follow(own, span, ranked, seen, where, motion)
    is_kept = states >= 0
    return Lists(bounds_of(is_kept.sum(axis=1)), states[is_kept], chances[is_kept])


def places_of(candidates: Candidates) -> Places:
    return Places(candidates.geography.middle, candidates.geography.radius_km)
