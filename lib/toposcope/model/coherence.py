"""How well each candidate fits the other places in its document."""

from typing import Any, NamedTuple

import numpy as np

from toposcope.compilation import compiled, inlined
from toposcope.model.candidates import COUNTRY, COUNTY, POINT, STATE, Geography
from toposcope.model.factors import Features
from toposcope.model.groups import Groups
from toposcope.model.shards import Shard
from toposcope.ragged import Array, bounds_by_owner, owners_of, ranks_within

_NEAR, _WIDE, _STATE, _COUNTRY, _IN_COUNTY, _IN_STATE, _IN_COUNTRY, _HOLDS, _PEER, _SAME = range(10)
_NEAR_KM, _WIDE_KM, _PEER_KM, _ANSWER_KM = 50.0, 300.0, 800.0, 120.0
_NEGLIGIBLE = 0.01
_CLOSE_MENTIONS, _CLOSE_CHARACTERS, _CLOSE_WEIGHT = 4, 80.0, 2.0
_BOOK_SECTIONS, _BOOK_PLACES, _BOOK_WEIGHT = 3, 30, 0.15
_LISTED_WEIGHT = 0.01


class Ties(NamedTuple):
    """Which groups bear on each group: a range of sections, and above all its neighbours."""

    first: Array
    last: Array
    voice: Array  # How much each group counts for the others.
    bounds: Array
    neighbour: Array
    closeness: Array


class Coherence(NamedTuple):
    """`anchor` is the candidate near which each group would lie, were it not in the gazetteer."""

    slots: Features
    unknown: Features
    anchor: Array
    anchor_support: Array
    anchor_share: Array


class _Sources(NamedTuple):
    """The likely slots in order of group, and then each book's main places (with no group)."""

    bounds: Array  # By group, and then by document.
    group: Array
    candidate: Array
    weight: Array


def tie_groups(shard: Shard, groups: Groups) -> Ties:
    size, of_mention = len(groups.doc), groups.of_mention
    low, high = (np.searchsorted(groups.doc, groups.doc, side) for side in ("left", "right"))
    first = np.maximum(np.searchsorted(groups.section, groups.section - 1), low)
    last = np.minimum(np.searchsorted(groups.section, groups.section + 1, "right"), high)
    weight = np.where(shard.column("listed"), _LISTED_WEIGHT, 1.0)
    uses = np.bincount(of_mention, weight, size)
    doc, start, end = (shard.column(name) for name in ("doc", "start_char", "end_char"))
    pairs = []
    for step in range(1, _CLOSE_MENTIONS + 1):
        at = np.flatnonzero(doc[step:] == doc[:-step])
        gap = np.maximum(start[at + step] - end[at], 0)
        closeness = _CLOSE_WEIGHT * weight[at] / (1 + (gap / _CLOSE_CHARACTERS) ** 2) / step**0.5
        pairs += [(of_mention[at], of_mention[at + step], closeness)]
        pairs += [(of_mention[at + step], of_mention[at], closeness)]
    group, neighbour, closeness = map(np.concatenate, zip(*pairs, strict=True))
    order = np.argsort(group, kind="stable")
    voice = np.minimum(uses, uses**0.3)
    return Ties(
        first, last, voice, bounds_by_owner(group, size), neighbour[order], closeness[order]
    )


def cohere(
    groups: Groups, ties: Ties, probability: Array, where: Geography, continuity: float
) -> Coherence:
    """The features of each slot, if the other groups mean their candidates with `probability`."""
    sources = _sources(groups, ties, probability)
    support, anchor, at_anchor = _support(
        groups, ties, sources, _gather(where, sources), where, continuity
    )
    near, wide, state, country, in_county, in_state, in_country, held, peer, same = support.T
    slots = {
        "near": np.log1p(2 * near),
        "any_near": np.log1p(30 * np.minimum(near, 1)),
        "wide": np.log1p(5 * wide),
        "same_state": np.log1p(5 * state),
        "same_country": np.log1p(5 * country),
        "in_county": np.log1p(10 * in_county),
        "in_state": np.log1p(10 * in_state),
        "in_country": np.log1p(10 * in_country),
        "holds": np.log1p(5 * held),
        "peers": np.log1p(5 * peer),
        "same_place": np.log1p(5 * same),
    }
    local, share, everything = at_anchor.T
    unknown = {"unknown_near": np.log1p(5 * local), "unknown_context": np.log1p(5 * everything)}
    return Coherence(slots, unknown, anchor, local, share)


def _sources(groups: Groups, ties: Ties, probability: Array) -> _Sources:
    likely = np.flatnonzero(probability > _NEGLIGIBLE)
    group, candidate = owners_of(groups.bounds)[likely], groups.candidate[likely]
    weight, size = probability[likely] * ties.voice[group], len(groups.doc)
    doc, documents = groups.doc[group], groups.doc.max(initial=-1) + 1
    opening = groups.section[np.searchsorted(groups.doc, doc)]
    closing = groups.section[np.searchsorted(groups.doc, doc, "right") - 1]
    in_book, span = closing - opening >= _BOOK_SECTIONS, candidate.max(initial=0) + 1
    pairs, inverse = np.unique((doc * span + candidate)[in_book], return_inverse=True)
    book, place = np.divmod(pairs, span)
    sections = np.bincount(inverse, weight[in_book])
    main = (ranks_within(book, sections) < _BOOK_PLACES) & (sections > 2)
    return _Sources(
        bounds_by_owner(np.append(group, size + book[main]), size + documents),
        np.append(group, np.full(main.sum(), -1)).astype(np.int64),
        np.append(candidate, place[main]),
        np.append(weight, _BOOK_WEIGHT * np.log(sections[main])),
    )


def _gather(where: Geography, sources: _Sources) -> Geography:
    """The sources' geography, side by side in memory."""
    return Geography(*(column[sources.candidate] for column in where))


@compiled
def _support(
    groups: Groups,
    ties: Ties,
    sources: _Sources,
    theirs: Geography,
    where: Geography,
    continuity: float,
) -> tuple[Array, Array, Array]:
    size = len(groups.doc)
    support = np.zeros((len(groups.candidate), _SAME + 1), np.float32)
    anchor, at_anchor = np.full(size, -1), np.zeros((size, 3))
    close, density = np.zeros(size), _densities(ties, sources, theirs)
    heard, loudness = np.empty(len(sources.group), np.int64), np.empty(len(sources.group))
    for group in range(size):
        for at in range(ties.bounds[group], ties.bounds[group + 1]):
            close[ties.neighbour[at]] = max(close[ties.neighbour[at]], ties.closeness[at])
        book, count = size + groups.doc[group], 0
        for low, high in ((ties.first[group], ties.last[group]), (book, book + 1)):
            for source in range(sources.bounds[low], sources.bounds[high]):
                other, weight = sources.group[source], sources.weight[source]
                if other >= 0:
                    same_section = groups.section[other] == groups.section[group]
                    weight *= (1.0 if same_section else continuity) + close[other]
                else:
                    weight *= continuity > 0
                if other != group and weight > _NEGLIGIBLE:
                    heard[count], loudness[count], count = source, weight, count + 1
        close[ties.neighbour[ties.bounds[group] : ties.bounds[group + 1]]] = 0
        first, last, strangers = groups.bounds[group], groups.bounds[group + 1], 0
        for at in range(count):
            source, weight = heard[at], loudness[at]
            # One name cannot vouch for its own neighbourhood, only for keeping its meaning.
            slot = (
                first + sources.candidate[source] - groups.candidate[first] if last > first else -1
            )
            if first <= slot < last:
                support[slot, _SAME] += weight
            else:
                heard[strangers], loudness[strangers], strangers = source, weight, strangers + 1
        for slot in range(first, last):
            _relate(
                support, slot, where, groups.candidate[slot], theirs, heard, loudness, strangers
            )
        best = _anchor(at_anchor, group, theirs, density, heard, loudness, strangers)
        anchor[group] = sources.candidate[best] if best >= 0 else -1
    return support, anchor, at_anchor


@inlined
def _relate(
    support: Array,
    slot: int,
    where: Geography,
    candidate: int,
    theirs: Geography,
    heard: Array,
    loudness: Array,
    count: int,
) -> None:
    x, y, z = where.xyz[candidate, 0], where.xyz[candidate, 1], where.xyz[candidate, 2]
    radius, level = where.radius_km[candidate], where.level[candidate]
    country, state, county = (
        where.country[candidate],
        where.state[candidate],
        where.county[candidate],
    )
    for at in range(count):
        other, weight = heard[at], loudness[at]
        squared = (x - theirs.xyz[other, 0]) ** 2 + (y - theirs.xyz[other, 1]) ** 2
        squared += (z - theirs.xyz[other, 2]) ** 2
        their_radius, their_level = theirs.radius_km[other], theirs.level[other]
        reach = radius + their_radius
        same_country = country >= 0 and country == theirs.country[other]
        if not same_country and squared > (4 * _PEER_KM + reach) ** 2:
            continue
        same_state = state >= 0 and state == theirs.state[other]
        within = squared < (1.3 * max(radius, their_radius)) ** 2
        if max(level, their_level) == COUNTRY:
            nested = level != their_level and (
                same_country or (within and min(country, theirs.country[other]) < 0)
            )
        elif max(level, their_level) == STATE:
            nested = level != their_level and (
                same_state or (within and min(state, theirs.state[other]) < 0)
            )
        else:
            nested = within or (
                level != their_level and county >= 0 and county == theirs.county[other]
            )
        if nested and (their_level > level if level != their_level else their_radius > radius):
            narrow = their_level == COUNTY or (their_level == POINT and their_radius < 60)
            broad = their_level == COUNTRY or (their_level == POINT and their_radius > 400)
            column = _IN_COUNTY if narrow else _IN_COUNTRY if broad else _IN_STATE
            support[slot, column] += weight
        elif nested:
            support[slot, _HOLDS] += weight
        elif level >= STATE and level == their_level:
            support[slot, _PEER] += weight * _falloff(squared, _PEER_KM + reach)
        if max(level, their_level) < STATE:
            support[slot, _NEAR] += weight * _blurred(squared, _NEAR_KM, reach)
            support[slot, _STATE] += weight * same_state
        support[slot, _WIDE] += weight * _blurred(squared, _WIDE_KM, reach)
        support[slot, _COUNTRY] += weight * (same_country and max(level, their_level) < COUNTRY)


@inlined
def _falloff(squared: float, scale: float) -> Any:
    return (scale * scale / (scale * scale + squared)) ** 2


@inlined
def _blurred(squared: float, scale: float, reach: float) -> Any:
    """An area is near more places than a point is, and says less about each."""
    return _falloff(squared, scale + reach) * scale / (scale + reach)


@inlined
def _between(theirs: Geography, one: int, other: int) -> Any:
    squared = 0.0
    for axis in range(3):
        squared += (theirs.xyz[one, axis] - theirs.xyz[other, axis]) ** 2
    return _blurred(squared, _ANSWER_KM, theirs.radius_km[one] + theirs.radius_km[other])


@compiled
def _densities(ties: Ties, sources: _Sources, theirs: Geography) -> Array:
    """How much else is named around each source."""
    density = np.full(len(sources.group), 1.0)
    for source in range(sources.bounds[len(ties.first)]):
        group, density[source] = sources.group[source], 0
        for other in range(sources.bounds[ties.first[group]], sources.bounds[ties.last[group]]):
            density[source] += sources.weight[other] * _between(theirs, source, other)
    return density


@inlined
def _anchor(
    at_anchor: Array,
    group: int,
    theirs: Geography,
    density: Array,
    heard: Array,
    loudness: Array,
    count: int,
) -> int:
    """The source that is most central to what a group hears. Its support goes into `at_anchor`."""
    best, best_support, everything = -1, 0.0, 0.0
    shortlist, scores = np.full(3, -1), np.zeros(3)
    for at in range(count):
        sharpness = _ANSWER_KM / (_ANSWER_KM + 2 * theirs.radius_km[heard[at]])
        everything += loudness[at] * sharpness
        promise, weakest = loudness[at] * sharpness * density[heard[at]], scores.argmin()
        if promise > scores[weakest]:
            shortlist[weakest], scores[weakest] = heard[at], promise
    for source in shortlist:
        local = 0.0
        for at in range(count if source >= 0 else 0):
            local += loudness[at] * _between(theirs, source, heard[at])
        if local > best_support:
            best, best_support = source, local
    at_anchor[group, 0], at_anchor[group, 2] = best_support, everything
    at_anchor[group, 1] = best_support / (everything + 0.1)
    return best
