"""What ties the sampler's topics to the map: each toponym's options and each passage's prior."""

from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_by_owner, bounds_of, owners_of, ranges
from toposcope.core.topic_lists import Lists
from toposcope.gazetteer.grid import positions_in
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Beliefs
from toposcope.resolver.narrative.outline import Part
from toposcope.resolver.shards import Shard
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

_REGIONAL_MASS = 30.0  # A passage's prior over regions, in tokens.
_BACKGROUND_MASS = 60.0
_NEGLIGIBLE = 0.02
_WINDOW = 40  # How many candidates on each side of a passage can bear on its setting.
_AREA_WINDOW = 2  # In passages.
_AGREEMENT_KM = 350.0
_MOST_REGIONS = 6
_NEIGHBOUR_SHARE = 0.01
_SETTING_WEIGHT, _NOTE_SETTING_WEIGHT = 3.0, 0.3  # Beside one name in the passage.
_REPETITION = 0.7
_DEMONYM_WEIGHT = 0.2
_ASIDE_WEIGHT = 1e-5  # Not 0: a document that is one long list still has its places.


class TopicPriors(NamedTuple):
    options: Lists  # Of each toponym.
    passages: Lists


class _Likely(NamedTuple):
    """The likely candidates of all mentions, in order of position."""

    passage_bounds: Indices
    passage: Indices
    candidate: Indices
    weight: Floats


class _Map(NamedTuple):
    topic: Indices  # Of each candidate.
    cover_bounds: Indices
    cover: Indices
    xyz: Floats  # Of each topic.
    neighbours: Indices


def paper_priors(shard: Shard, beliefs: Beliefs, candidates: Candidates) -> TopicPriors:
    """The published model: a toponym takes any cell that holds an entry, and there is no prior."""
    size = max(len(candidates.cells), 1)
    topics = candidates.geography.topic[beliefs.groups.candidate]
    mention, topic = np.divmod(
        np.unique(owners_of(beliefs.groups.bounds) * np.int64(size) + topics), size
    )
    bounds = bounds_by_owner(mention, len(shard.mentions))
    options = Lists(bounds, topic.astype(np.int32), np.ones(len(topic), np.float32))
    nothing = np.zeros(len(shard.passages) + 1, np.int64)
    return TopicPriors(options, Lists(nothing, np.zeros(0, np.int32), np.zeros(0, np.float32)))


def opening_options(shard: Shard, options: Lists) -> Lists:
    """Where the published model's chain starts: in the cells that most of a document's names share.

    A name that is used often holds on to its first cell, so a random start would be slow to leave.
    """
    mention = owners_of(options.bounds)
    doc, word = shard.column("doc")[mention], shard.column("word")[mention]
    _, in_cell = np.unique(
        doc * (options.topic.max(initial=0) + 1) + options.topic, return_inverse=True
    )
    names = np.bincount(np.unique(in_cell * len(shard.words) + word) // max(len(shard.words), 1))
    return options._replace(weight=(names[in_cell] ** 6.0).astype(np.float32))


def full_priors(
    shard: Shard, beliefs: Beliefs, candidates: Candidates, backgrounds: int
) -> TopicPriors:
    """Options from the candidates' weights, and priors from the places in and around a passage."""
    mention, candidate, probability = likely_candidates(beliefs)
    passage = shard.tokens.toponym_passage[mention]
    weight = probability * presence(shard, candidates, mention, candidate)
    # Several names show where a passage is set. One name over and over may be a person or a home.
    uses = np.bincount(beliefs.groups.of_mention)[beliefs.groups.of_mention]
    weight /= uses[mention] ** _REPETITION
    likely = _Likely(bounds_by_owner(passage, len(shard.passages)), passage, candidate, weight)
    world = _map(candidates)
    doc_bounds = bounds_by_owner(shard.passages["doc"].to_numpy(), len(shard.doc_ids))
    priors = _priors(doc_bounds, (likely, _setting(shard, beliefs, world)), world, backgrounds)
    aside = shard.column("aside")
    kept = ~aside[mention]
    meant = bounds_by_owner(mention[kept], len(aside)), candidate[kept], probability[kept]
    options = _options((shard.tokens.toponym_passage, aside), meant, world, priors)
    return TopicPriors(options, priors)


def likely_candidates(beliefs: Beliefs) -> tuple[Indices, Indices, Floats]:
    """Mention, candidate and probability, for the mentions that are probably in the gazetteer."""
    groups, owners = beliefs.groups, owners_of(beliefs.groups.bounds)
    known = np.bincount(owners, beliefs.probability, len(groups.doc)) > 0.5
    slots = np.flatnonzero((beliefs.probability > _NEGLIGIBLE) & known[owners])
    bounds = bounds_by_owner(owners[slots], len(known))
    lengths = np.diff(bounds)[groups.of_mention]
    slots = slots[ranges(bounds[groups.of_mention], lengths)]
    return owners_of(bounds_of(lengths)), groups.candidate[slots], beliefs.probability[slots]


def presence(shard: Shard, candidates: Candidates, mention: Indices, candidate: Indices) -> Floats:
    """How much a mention suggests being there: little for a demonym, a continent or an index."""
    weight = np.where(shard.column("demonym"), _DEMONYM_WEIGHT, 1)
    weight *= np.where(shard.column("aside"), _ASIDE_WEIGHT, 1)
    radius = candidates.geography.radius_km[candidate]
    return np.asarray(weight[mention] / (1 + radius / 300))


def _setting(shard: Shard, beliefs: Beliefs, world: _Map) -> Lists:
    """The topics of each passage's setting, where it has one. A note is set where its names are."""
    part = shard.passages["part"].to_numpy()
    if beliefs.setting is None:
        return Lists(np.zeros(len(part) + 1, np.int64), world.topic[:0], np.zeros(0, np.float32))
    bounds, state, chance = beliefs.setting
    weight = np.where(part >= Part.NOTE, _NOTE_SETTING_WEIGHT, _SETTING_WEIGHT)[owners_of(bounds)]
    return Lists(bounds, world.topic[state], (weight * chance).astype(np.float32))


def _map(candidates: Candidates) -> _Map:
    grid, cells = candidates.grid, candidates.cells
    return _Map(
        candidates.geography.topic,
        candidates.cover_bounds,
        candidates.cover,
        EARTH_RADIUS_KM * unit_vectors(*grid.centre(cells)),
        positions_in(cells, grid.neighbours(cells)),
    )


@compiled
def _priors(
    doc_bounds: Indices, named: tuple[_Likely, Lists], world: _Map, backgrounds: int
) -> Lists:
    likely, setting = named
    regions, passages = len(world.xyz), doc_bounds[-1]
    room = passages * (_MOST_REGIONS + 8 + backgrounds)
    bounds = np.zeros(passages + 1, np.int64)
    topic, weight = np.empty(room, np.int32), np.empty(room, np.float32)
    mass, touched, filled = np.zeros(regions), np.empty(regions, np.int32), 0
    for doc in range(len(doc_bounds) - 1):
        first = likely.passage_bounds[doc_bounds[doc]]
        last = likely.passage_bounds[doc_bounds[doc + 1]]
        for passage in range(doc_bounds[doc], doc_bounds[doc + 1]):
            count = 0
            for at in range(setting.bounds[passage], setting.bounds[passage + 1]):
                count = _add(mass, touched, count, setting.topic[at], setting.weight[at])
            window = 0 if count else _WINDOW  # A setting already holds what is named around.
            low = max(first, likely.passage_bounds[passage] - window)
            high = min(last, likely.passage_bounds[passage + 1] + window)
            count = _collect(likely, (low, high, passage), world, (mass, touched, count))
            shares = _agreed(touched[:count], mass, world.xyz)
            for _ in range(min(count, _MOST_REGIONS)):
                best = shares.argmax()
                if shares[best] > _NEGLIGIBLE:
                    topic[filled], weight[filled] = touched[best], _REGIONAL_MASS * shares[best]
                    filled, shares[best] = filled + 1, 0
            if filled > bounds[passage]:
                for neighbour in world.neighbours[topic[bounds[passage]]]:
                    topic[filled], weight[filled] = neighbour, _REGIONAL_MASS * _NEIGHBOUR_SHARE
                    filled += neighbour >= 0
            for background in range(regions, regions + backgrounds):
                topic[filled], weight[filled] = background, _BACKGROUND_MASS / backgrounds
                filled += 1
            bounds[passage + 1] = filled
    return Lists(bounds, topic[:filled].copy(), weight[:filled].copy())


@inlined
def _collect(
    likely: _Likely, span: tuple[int, int, int], world: _Map, sums: tuple[Floats, Indices, int]
) -> int:
    """Add up the weights by topic: first the points, then the areas, which follow the points."""
    (low, high, passage), (mass, touched, count) = span, sums
    for areas in (False, True):
        for entry in range(low, high):
            candidate, apart = likely.candidate[entry], abs(likely.passage[entry] - passage)
            cover = world.cover[world.cover_bounds[candidate] : world.cover_bounds[candidate + 1]]
            if (len(cover) > 1) != areas or (areas and count and apart > _AREA_WINDOW):
                continue
            weight, inside = likely.weight[entry] / (1 + apart / 2), 0.0
            if not areas:
                count = _add(mass, touched, count, world.topic[candidate], weight)
                continue
            for topic in cover:
                inside += mass[topic]
            if inside:
                for topic in cover:
                    mass[topic] *= 1 + weight / inside
            else:
                for draw in range(4):
                    topic = _any_of(cover, passage + 7919 * draw)
                    count = _add(mass, touched, count, topic, weight / 4)
    return count


@inlined
def _add(mass: Floats, touched: Indices, count: int, topic: int, weight: float) -> int:
    if mass[topic] == 0 and weight > 0:
        touched[count] = topic
        count += 1
    mass[topic] += weight
    return count


@inlined
def _any_of(cover: Indices, salt: int) -> int:
    return int(cover[salt * 2654435761 % 4294967291 % len(cover)])


@inlined
def _agreed(topics: Indices, mass: Floats, xyz: Floats) -> Floats:
    """Shares that favour a region whose surroundings are named too. `mass` is left empty."""
    shares, total = np.zeros(len(topics)), 0.0
    for at, topic in enumerate(topics):
        for other in topics:
            squared = 0.0
            for axis in range(3):
                squared += (xyz[topic, axis] - xyz[other, axis]) ** 2
            shares[at] += mass[topic] * mass[other] / (1 + squared / _AGREEMENT_KM**2)
        total += shares[at]
    for at, topic in enumerate(topics):
        shares[at] /= total
        mass[topic] = 0
    return shares


@compiled
def _options(
    mentions: tuple[Indices, Mask],
    meant: tuple[Indices, Indices, Floats],
    world: _Map,
    priors: Lists,
) -> Lists:
    """Each mention's topics. An area takes those of its cells that the passage is set in, if any.

    An unknown place may take any region of its passage, and a name in an index any background.
    """
    (passages, aside), (bounds, candidate, probability) = mentions, meant
    room = (len(probability) + len(passages)) * np.diff(priors.bounds).max() + len(probability)
    topic, weight = np.empty(room, np.int32), np.empty(room, np.float32)
    ends, filled = np.zeros(len(bounds), np.int64), 0
    for mention, passage in enumerate(passages):
        setting = priors.topic[priors.bounds[passage] : priors.bounds[passage + 1]]
        for entry in range(bounds[mention], bounds[mention + 1]):
            place, first = candidate[entry], filled
            cover = world.cover[world.cover_bounds[place] : world.cover_bounds[place + 1]]
            for region in setting[: len(setting) * (len(cover) > 1)]:
                if cover[min(np.searchsorted(cover, region), len(cover) - 1)] == region:
                    topic[filled], filled = region, filled + 1
            if filled == first:
                topic[filled] = _any_of(cover, passage) if len(cover) > 1 else world.topic[place]
                filled += 1
            weight[first:filled] = probability[entry] / (filled - first)
        for region in setting[: len(setting) * (filled == ends[mention])]:
            if (region >= len(world.xyz)) == aside[mention]:
                topic[filled], weight[filled], filled = region, 1, filled + 1
        ends[mention + 1] = filled
    return Lists(ends, topic[:filled].copy(), weight[:filled].copy())
