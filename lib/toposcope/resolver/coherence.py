"""How well each candidate fits the other places in its document."""

from typing import NamedTuple

import numpy as np

from toposcope.core.compilation import compiled
from toposcope.core.ragged import Array, owners_of
from toposcope.resolver.candidates import COUNTY, POINT, STATE, Geography
from toposcope.resolver.factors import Features
from toposcope.resolver.groups import Groups
from toposcope.resolver.relations import Spot, falloff, holds, nearness, spot, squared_km
from toposcope.resolver.ties import NEGLIGIBLE, Sources, Ties, gather_sources

_NEAR, _WIDE, _STATE, _IN_COUNTY, _IN_STATE, _IN_COUNTRY, _HOLDS, _PEER, _SAME = range(9)
_NEAR_KM, _WIDE_KM, _PEER_KM, _ANSWER_KM, _UNRELATED_KM = 50.0, 300.0, 800.0, 120.0, 2500.0
_COUNTY_KM, _STATE_KM = 60.0, 400.0  # The largest other areas that count as a county or a state.
_OUTSIDE_HOLDER = 0.02
_SHORTLIST = 3
_SATURATION = 12.0


class Coherence(NamedTuple):
    """`anchor` is the candidate near which each group would lie, were it not in the gazetteer."""

    slots: Features
    unknown: Features
    anchor: Array
    anchor_support: Array
    anchor_share: Array


def cohere(
    groups: Groups, ties: Ties, probability: Array, where: Geography, continuity: float
) -> Coherence:
    """The features of each slot, if the other groups mean their candidates with `probability`."""
    sources = gather_sources(groups, ties, probability)
    theirs = Geography(*(column[sources.candidate] for column in where))
    support, anchor, at_anchor = _support(groups, ties, sources, theirs, where, continuity)
    near, wide, state, in_county, in_state, in_country, held, peer, same = _saturated(support).T
    slots = {
        "near": np.log1p(2 * near),
        "any_near": np.log1p(30 * np.minimum(near, 1)),
        "wide": np.log1p(5 * wide),
        "same_state": np.log1p(5 * state),
        "in_county": np.log1p(10 * in_county),
        "in_state": np.log1p(10 * in_state),
        "in_country": np.log1p(10 * in_country),
        "holds": np.log1p(5 * held),
        "peers": np.log1p(5 * peer),
        "same_place": np.log1p(5 * same),
    }
    fit = slots["near"] + slots["in_county"] + slots["in_state"] + slots["in_country"]
    slots["described_fit"] = ties.described[owners_of(groups.bounds)] * fit
    local, everything = at_anchor.T
    unknown = {
        "unknown_near": np.log1p(5 * _saturated(local)),
        "unknown_context": np.log1p(5 * _saturated(everything)),
    }
    return Coherence(slots, unknown, anchor, local, local / (everything + 0.1))


def _saturated(support: Array) -> Array:
    """A page crowded with local names still speaks of faraway places."""
    return support / (1 + support / _SATURATION)


@compiled
def _support(
    groups: Groups,
    ties: Ties,
    sources: Sources,
    theirs: Geography,
    where: Geography,
    continuity: float,
) -> tuple[Array, Array, Array]:
    size = len(groups.doc)
    support = np.zeros((len(groups.candidate), _SAME + 1), np.float32)
    anchor, at_anchor = np.full(size, -1), np.zeros((size, 2))
    spots = [spot(theirs, source) for source in range(len(sources.group))]
    close, density = np.zeros(size), _densities(ties, sources, spots)
    heard, loudness = np.empty(len(spots), np.int64), np.empty(len(spots))
    for group in range(size):
        count = _listen(group, groups, ties, sources, continuity, close, heard, loudness, support)
        for slot in range(groups.bounds[group], groups.bounds[group + 1]):
            own = spot(where, groups.candidate[slot])
            _relate(own, spots, heard[:count], loudness[:count], support[slot])
        hints = len(sources.bounds) - 1 - size + group
        for source in range(sources.bounds[hints], sources.bounds[hints + 1]):
            heard[count], loudness[count], count = source, sources.weight[source], count + 1
        _confine(groups.holder[group], sources, spots, heard[:count], loudness)
        best = _centre(spots, density, heard[:count], loudness[:count], at_anchor[group])
        anchor[group] = sources.candidate[best] if best >= 0 else -1
    return support, anchor, at_anchor


@compiled
def _listen(
    group: int,
    groups: Groups,
    ties: Ties,
    sources: Sources,
    continuity: float,
    close: Array,
    heard: Array,
    loudness: Array,
    support: Array,
) -> int:
    """List the sources that a group hears, and return how many there are."""
    for at in range(ties.bounds[group], ties.bounds[group + 1]):
        close[ties.neighbour[at]] = max(close[ties.neighbour[at]], ties.closeness[at])
    first, last = groups.bounds[group], groups.bounds[group + 1]
    book, count = len(groups.doc) + groups.doc[group], 0
    for low, high in ((ties.first[group], ties.last[group]), (book, book + 1)):
        for source in range(sources.bounds[low], sources.bounds[high]):
            other, weight = sources.group[source], sources.weight[source]
            if other < 0:
                weight *= continuity > 0
            elif groups.section[other] == groups.section[group]:
                weight *= 1 + close[other]
            else:
                weight *= continuity + close[other]
            if other == group or weight <= NEGLIGIBLE:
                continue
            # A name cannot vouch for its own neighbourhood, only for keeping its meaning.
            if (
                first < last
                and 0 <= sources.candidate[source] - groups.candidate[first] < last - first
            ):
                support[first + sources.candidate[source] - groups.candidate[first], _SAME] += (
                    weight
                )
            else:
                heard[count], loudness[count], count = source, weight, count + 1
    for at in range(ties.bounds[group], ties.bounds[group + 1]):
        close[ties.neighbour[at]] = 0
    return count


@compiled
def _relate(own: Spot, spots: list[Spot], heard: Array, loudness: Array, support: Array) -> None:
    for at in range(len(heard)):
        other, weight = spots[heard[at]], loudness[at]
        same_country = own.country >= 0 and own.country == other.country
        reach = _UNRELATED_KM + own.radius_km + other.radius_km
        if not same_country and squared_km(own, other) > reach * reach:
            continue
        level = max(own.level, other.level)
        if holds(other, own):
            if other.level == COUNTY or (other.level == POINT and other.radius_km < _COUNTY_KM):
                support[_IN_COUNTY] += weight
            elif other.level == STATE or (other.level == POINT and other.radius_km < _STATE_KM):
                support[_IN_STATE] += weight
            else:
                support[_IN_COUNTRY] += weight
        elif holds(own, other):
            support[_HOLDS] += weight
        elif level >= STATE and own.level == other.level:
            support[_PEER] += weight * falloff(own, other, _PEER_KM)
        if level < STATE:
            support[_NEAR] += weight * nearness(own, other, _NEAR_KM)
            support[_STATE] += weight * (own.state >= 0 and own.state == other.state)
        support[_WIDE] += weight * nearness(own, other, _WIDE_KM)


@compiled
def _densities(ties: Ties, sources: Sources, spots: list[Spot]) -> Array:
    """How much is named around each source."""
    density = np.maximum(sources.weight, 1.0)
    for source in range(sources.bounds[len(ties.first)]):
        group, own, total = sources.group[source], spots[source], 0.0
        for other in range(sources.bounds[ties.first[group]], sources.bounds[ties.last[group]]):
            total += sources.weight[other] * nearness(own, spots[other], _ANSWER_KM)
        density[source] = total
    return density


@compiled
def _confine(
    holder: int, sources: Sources, spots: list[Spot], heard: Array, loudness: Array
) -> None:
    """Hush the sources outside the area that the text puts a group in."""
    if holder >= 0 and sources.bounds[holder] < sources.bounds[holder + 1]:
        first = sources.bounds[holder]
        area = first + sources.weight[first : sources.bounds[holder + 1]].argmax()
        for at in range(len(heard)):
            if heard[at] != area and not holds(spots[area], spots[heard[at]]):
                loudness[at] *= _OUTSIDE_HOLDER


@compiled
def _centre(spots: list[Spot], density: Array, heard: Array, loudness: Array, sums: Array) -> int:
    """The most central source. `sums` gets the loudness near it, and that of all sources."""
    shortlist, promises, weakest = np.full(_SHORTLIST, -1), np.zeros(_SHORTLIST), 0
    for at in range(len(heard)):
        sharp = loudness[at] * _ANSWER_KM / (_ANSWER_KM + 2 * spots[heard[at]].radius_km)
        sums[1] += sharp
        if sharp * density[heard[at]] > promises[weakest]:
            shortlist[weakest], promises[weakest] = heard[at], sharp * density[heard[at]]
            weakest = int(promises.argmin())
    best = -1
    for source in shortlist:
        local = 0.0
        for at in range(len(heard) if source >= 0 else 0):
            local += loudness[at] * nearness(spots[source], spots[heard[at]], _ANSWER_KM)
        if local > sums[0]:
            best, sums[0] = source, local
    return best
