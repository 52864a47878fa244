"""How near each slot of a long document lies to where the document is set."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.core.ragged import best_of, owners_of
from toposcope.core.topic_lists import Lists, lists_of, matrix_of
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.observations import places_of
from toposcope.resolver.narrative.setting import (
    Observations,
    Places,
    beyond_km,
    falloff,
    squared_km,
)
from toposcope.resolver.shards import Shard

_LOCAL_KM, _REGIONAL_KM, _WIDE_KM = 120.0, 500.0, 2000.0
_ROUTE_KM = 250.0
_BESIDE_MENTIONS, _BESIDE_CHARACTERS = 3, 60.0
_LEAST_STAY = 1.0  # In passages.


class Nearness(NamedTuple):
    """For each slot, from 0 to 1. The first three leave out what the name itself says."""

    local: Floats
    regional: Floats
    wide: Floats
    route: Floats  # To any place where the document is ever set.
    beside: Floats  # To the other names of its sentences.


def measure_nearness(
    choices: Choices, slots: Indices, setting: Lists, seen: Observations, probability: Floats
) -> Nearness:
    """The nearness of the given slots, which are in order."""
    shard, groups, where = choices.shard, choices.groups, places_of(choices.candidates)
    by_passage = matrix_of(setting, len(where.radius_km))
    named = sparse.csr_array(
        (np.ones(len(groups.of_mention)), (groups.of_mention, shard.column("passage"))),
        (len(groups.doc), len(shard.passages)),
    )
    around = _without_own(lists_of(named @ by_passage), seen, where)
    doc = shard.passages["doc"].to_numpy()[owners_of(setting.bounds)]
    stays = sparse.csr_array(
        (setting.weight, (doc, setting.topic)), (len(shard.doc_ids), len(where.radius_km))
    )
    stays.data *= stays.data >= _LEAST_STAY
    stays.eliminate_zeros()
    group, candidate = choices.group[slots], groups.candidate[slots]
    pairs, inverse = np.unique(
        groups.doc[group] * np.int64(len(where.radius_km)) + candidate, return_inverse=True
    )
    route = _on_route(*np.divmod(pairs, len(where.radius_km)), lists_of(stays), where)
    local, regional, wide = _near(group, candidate, around, where)
    beside = _near(group, candidate, _beside(choices, probability), where)[1]
    return Nearness(local, regional, wide, route[inverse], beside / (beside + 0.5))


def pairs_beside(shard: Shard, own: Indices) -> tuple[Indices, Indices, Floats]:
    """Some mentions, each with the other names close to it in its sentence, and their closeness."""
    doc, sentence, word, start, end = map(
        shard.column, ("doc", "sentence_start", "word", "start_char", "end_char")
    )
    steps = np.r_[-_BESIDE_MENTIONS:0, 1 : _BESIDE_MENTIONS + 1]
    own, other = np.repeat(own, len(steps)), np.clip(own[:, None] + steps, 0, len(doc) - 1).ravel()
    kept = (doc[own] == doc[other]) & (word[own] != word[other]) & ~shard.column("demonym")[other]
    kept &= sentence[np.maximum(own, other)] <= start[np.minimum(own, other)]
    kept &= ~shard.column("listed")[own]
    own, other = own[kept], other[kept]
    gap = np.maximum(start[other] - end[own], start[own] - end[other])
    return own, other, 1 / (1 + gap / _BESIDE_CHARACTERS)


def _beside(choices: Choices, probability: Floats) -> Lists:
    """For each group, the likely places that are named beside it. The wider, the less they say."""
    groups, radius = choices.groups, choices.candidates.geography.radius_km
    own, other, closeness = pairs_beside(choices.shard, np.arange(len(groups.of_mention)))
    slot = best_of(groups.bounds, probability)[groups.of_mention[other]]
    group, place = groups.of_mention[own[slot >= 0]], groups.candidate[slot[slot >= 0]]
    weight = (closeness[slot >= 0] * probability[slot[slot >= 0]]) / (1 + radius[place] / 300)
    weight /= np.sqrt(np.bincount(groups.of_mention))[group]
    return lists_of(sparse.csr_array((weight, (group, place)), (len(groups.doc), len(radius))))


def near_setting(
    candidates: Candidates, setting: Lists, passage: Indices, place: Indices
) -> Floats:
    """How near each place is to the setting of its passage, from 0 to 1. No place is -1."""
    near = _near(passage.astype(np.int32), np.maximum(place, 0), setting, places_of(candidates))
    return np.asarray(near[0] * (place >= 0))


@compiled
def _without_own(around: Lists, seen: Observations, where: Places) -> Lists:
    """Each group's setting as shares, divided by the likelihood that the group itself gave it."""
    places, named = seen.places, seen.passages
    for group in range(len(around.bounds) - 1):
        power = named.weight[named.bounds[group] : named.bounds[group + 1]].sum()
        first, last = around.bounds[group], around.bounds[group + 1]
        for at in range(first, last):
            ratio = 1.0
            for own in range(places.bounds[group], places.bounds[group + 1]):
                place = places.topic[own]
                squared = squared_km(where.xyz, place, around.topic[at])
                km = beyond_km(squared, where.radius_km[place])
                ratio += places.weight[own] * falloff(km, _LOCAL_KM)
            around.weight[at] /= ratio ** min(power, 1.0)
        around.weight[first:last] /= around.weight[first:last].sum()
    return around


@compiled
def _near(group: Indices, candidate: Indices, around: Lists, where: Places) -> Floats:
    near = np.zeros((3, len(group)))
    for slot, place in enumerate(candidate):
        for at in range(around.bounds[group[slot]], around.bounds[group[slot] + 1]):
            km = beyond_km(squared_km(where.xyz, place, around.topic[at]), where.radius_km[place])
            near[0, slot] += around.weight[at] * falloff(km, _LOCAL_KM)
            near[1, slot] += around.weight[at] * falloff(km, _REGIONAL_KM)
            near[2, slot] += around.weight[at] * falloff(km, _WIDE_KM)
    return near


@compiled
def _on_route(doc: Indices, candidate: Indices, stays: Lists, where: Places) -> Floats:
    near = np.zeros(len(doc))
    for pair, place in enumerate(candidate):
        for at in range(stays.bounds[doc[pair]], stays.bounds[doc[pair] + 1]):
            km = beyond_km(squared_km(where.xyz, place, stays.topic[at]), where.radius_km[place])
            near[pair] += stays.weight[at] * falloff(km, _ROUTE_KM)
    return near / (near + 5)
