"""The weight of a document's other places that lie near each candidate, in it or around it."""

from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.resolver.candidates import COUNTY, POINT, STATE, Geography
from toposcope.resolver.groups import Groups
from toposcope.resolver.interface import Choices, Surroundings
from toposcope.resolver.neighbours import NEGLIGIBLE, Neighbours, Sources, gather_sources
from toposcope.resolver.relations import Spot, falloff, holds, nearness, spot, squared_km

_NEAR, _WIDE, _STATE, _IN_COUNTY, _IN_STATE, _IN_COUNTRY, _HOLDS, _PEER, _SAME = range(9)
_NEAR_KM, _WIDE_KM, _PEER_KM, _ANSWER_KM, _UNRELATED_KM = 50.0, 300.0, 800.0, 120.0, 2500.0
_COUNTY_KM, _STATE_KM = 60.0, 400.0  # The largest other areas that count as a county or a state.
_OUTSIDE_CONTAINER = 0.02
_SHORTLIST = 3
_SATURATION = 12.0


class Support(NamedTuple):
    """For each slot, the weight of the context that stands in each relation to it."""

    choices: Choices
    surroundings: Surroundings
    total: Floats  # Of each group's context.
    focus: Floats  # See `focus_fit`.
    probability: Floats  # Of each slot, as the context was taken to be.
    near: Floats
    wide: Floats
    same_state: Floats
    in_county: Floats
    in_state: Floats
    in_country: Floats
    holds: Floats
    peers: Floats
    same_place: Floats


class _Context(NamedTuple):
    """The sources that bear on one group."""

    source: Indices
    weight: Floats


def gather_support(
    choices: Choices, neighbours: Neighbours, probability: Floats, focus: Floats
) -> Support:
    """The support for each slot, if the other groups mean their candidates with `probability`."""
    groups, where = choices.groups, choices.candidates.geography
    sources = gather_sources(groups, neighbours, probability)
    support, centre, sums = _support(groups, neighbours, sources, where)
    local, total = sums.T
    surroundings = Surroundings(centre, local, local / (total + 0.1))
    return Support(choices, surroundings, total, focus, probability, *saturated(support).T)


def saturated(support: Floats) -> Floats:
    """A page crowded with local names still speaks of faraway places."""
    return support / (1 + support / _SATURATION)


@compiled
def _support(
    groups: Groups, neighbours: Neighbours, sources: Sources, where: Geography
) -> tuple[Floats, Indices, Floats]:
    size = len(groups.doc)
    support = np.zeros((len(groups.candidate), _SAME + 1), np.float32)
    centre, sums = np.full(size, -1), np.zeros((size, 2))
    spots = [spot(where, candidate) for candidate in sources.candidate]
    closeness, density = np.zeros(size), _densities(neighbours, sources, spots)
    room = _Context(np.empty(len(spots), np.int64), np.empty(len(spots)))
    for group in range(size):
        close = range(neighbours.bounds[group], neighbours.bounds[group + 1])
        for at in close:
            other = neighbours.close[at]
            closeness[other] = max(closeness[other], neighbours.closeness[at])
        count = _list_context(group, (groups, neighbours, sources), closeness, room, support)
        for at in close:
            closeness[neighbours.close[at]] = 0
        context = _Context(room.source[:count], room.weight[:count])
        for slot in range(groups.bounds[group], groups.bounds[group + 1]):
            _relate(spot(where, groups.candidate[slot]), spots, context, support[slot])
        hints = len(sources.bounds) - 1 - size + group
        for source in range(sources.bounds[hints], sources.bounds[hints + 1]):
            room.source[count], room.weight[count], count = (
                source,
                sources.weight[source],
                count + 1,
            )
        context = _Context(room.source[:count], room.weight[:count])
        _confine(groups.container[group], sources, spots, context)
        best = _centre(spots, density, context, sums[group])
        centre[group] = sources.candidate[best] if best >= 0 else -1
    return support, centre, sums


@compiled
def _list_context(
    group: int,
    text: tuple[Groups, Neighbours, Sources],
    closeness: Floats,
    room: _Context,
    support: Floats,
) -> int:
    """Fill `room` with the sources that bear on a group, and return how many there are."""
    groups, neighbours, sources = text
    first, last = groups.bounds[group], groups.bounds[group + 1]
    low, high, count = neighbours.first[group], neighbours.last[group], 0
    for source in range(sources.bounds[low], sources.bounds[high]):
        other = sources.group[source]
        weight = sources.weight[source] * (1 + closeness[other])
        if other == group or weight <= NEGLIGIBLE:
            continue
        # A name is no evidence for its own neighbourhood, only for keeping its meaning.
        own = sources.candidate[source] - groups.candidate[first] if first < last else -1
        if 0 <= own < last - first:
            support[first + own, _SAME] += weight
        else:
            room.source[count], room.weight[count], count = source, weight, count + 1
    return count


@compiled
def _relate(own: Spot, spots: list[Spot], context: _Context, support: Floats) -> None:
    listed, weights = context
    for at in range(len(listed)):
        other, weight = spots[listed[at]], weights[at]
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
def _densities(neighbours: Neighbours, sources: Sources, spots: list[Spot]) -> Floats:
    """How much is named around each source."""
    density = np.maximum(sources.weight, 1.0)
    for source in range(sources.bounds[len(neighbours.first)]):
        group, own, total = sources.group[source], spots[source], 0.0
        for other in range(
            sources.bounds[neighbours.first[group]], sources.bounds[neighbours.last[group]]
        ):
            total += sources.weight[other] * nearness(own, spots[other], _ANSWER_KM)
        density[source] = total
    return density


@compiled
def _confine(container: int, sources: Sources, spots: list[Spot], context: _Context) -> None:
    """Discount the sources outside the area that the text puts a group in."""
    listed, weights = context
    if container >= 0 and sources.bounds[container] < sources.bounds[container + 1]:
        first = sources.bounds[container]
        area = first + sources.weight[first : sources.bounds[container + 1]].argmax()
        for at in range(len(listed)):
            if listed[at] != area and not holds(spots[area], spots[listed[at]]):
                weights[at] *= _OUTSIDE_CONTAINER


@compiled
def _centre(spots: list[Spot], density: Floats, context: _Context, sums: Floats) -> int:
    """The most central source. `sums` gets the weight near it, and that of all sources."""
    listed, weights = context
    shortlist, estimates, weakest = np.full(_SHORTLIST, -1), np.zeros(_SHORTLIST), 0
    for at in range(len(listed)):
        local_weight = weights[at] * _ANSWER_KM / (_ANSWER_KM + 2 * spots[listed[at]].radius_km)
        sums[1] += local_weight
        if local_weight * density[listed[at]] > estimates[weakest]:
            shortlist[weakest], estimates[weakest] = listed[at], local_weight * density[listed[at]]
            weakest = int(estimates.argmin())
    best = -1
    for source in shortlist:
        local = 0.0
        for at in range(len(listed) if source >= 0 else 0):
            local += weights[at] * nearness(spots[source], spots[listed[at]], _ANSWER_KM)
        if local > sums[0]:
            best, sums[0] = source, local
    return best
