"""One estimate for each name that a long document uses and the gazetteer lacks.

Three kinds of evidence are pooled over all its mentions: the setting where it is named, the places
named beside it (at any distance and bearing that the text gives), and where other documents have
it. The estimate is the mean around their mode.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import bounds_by_owner
from toposcope.core.topic_lists import Lists, matrix_of
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.nearness import pairs_beside
from toposcope.resolver.narrative.observations import places_of
from toposcope.resolver.narrative.setting import Places, beyond_km, falloff, squared_km
from toposcope.sphere import EARTH_RADIUS_KM, degrees_of, destination, unit_vectors

SETTING, BESIDE, ELSEWHERE, STATED = range(4)
_MODE_KM, _MEAN_KM, _AGREEMENT_KM = 200.0, 250.0, 250.0
_MODES = 12  # Only the heaviest places are tried as the mode.
_OFFSET_WEIGHT, _BEARING_DOUBT = 4.0, 0.25


class Estimates(NamedTuple):
    """A row for each name. `mass` and `agreeing` have a column for each kind of evidence."""

    mode: Indices  # A candidate, or -1 where nothing is known.
    xyz: Floats
    spread_km: Floats
    mass: Floats
    agreeing: Floats  # The part of `mass` that is near the estimate.


class Unknown(NamedTuple):
    """For each mention: its name's number, and how much it shows where that name is."""

    name: Indices
    weight: Floats  # 0 for a mention of a known place.


def estimate(
    choices: Choices, setting: Lists, unknown: Unknown, known: tuple[Indices, Floats]
) -> Estimates:
    """`known` has each mention's candidate, or -1, and that candidate's probability."""
    shard, where = choices.shard, places_of(choices.candidates)
    shape = int(unknown.name.max(initial=-1)) + 1, len(where.radius_km)
    own = np.flatnonzero(unknown.weight)
    named = sparse.csr_array(
        (unknown.weight[own], (unknown.name[own], shard.column("passage")[own])),
        (shape[0], len(shard.passages)),
    )
    name, place, weight, away_km, bearing = _beside(choices, unknown, *known)
    told = np.flatnonzero(away_km)
    origins = np.append(np.arange(shape[1]), place[told])
    where = _with_offsets(where, place[told], away_km[told], bearing[told])
    place[told] = np.arange(shape[1], len(origins))
    parts = (
        (named @ matrix_of(setting, shape[1])).tocoo(),
        _matrix(name, place, weight, (shape[0], len(origins))),
        _matrix(*_elsewhere(choices, unknown), shape),
    )
    kind = np.repeat(np.arange(len(parts)), [part.nnz for part in parts])
    name, place, weight = (
        np.concatenate([getattr(part, field) for part in parts]) for field in ("row", "col", "data")
    )
    kind[place >= shape[1]] = STATED
    order = np.lexsort((place, -weight, name))
    pooled = Lists(bounds_by_owner(name, shape[0]), place[order], weight[order])
    mode, *rest = _estimate(pooled, kind[order], where)
    return Estimates(np.append(origins, -1)[mode], *rest)


def _with_offsets(where: Places, place: Indices, km: Floats, bearing: Floats) -> Places:
    """The places, and then one at each distance and bearing. With no bearing, it is a circle."""
    lat, lon = degrees_of(where.xyz[place])
    steps = zip(lat, lon, np.nan_to_num(bearing), km * ~np.isnan(bearing), strict=True)
    points = np.reshape([destination(*step) for step in steps], (-1, 2))
    radius = where.radius_km[place] + km * np.where(np.isnan(bearing), 1, _BEARING_DOUBT)
    xyz = EARTH_RADIUS_KM * unit_vectors(*points.T)
    return Places(np.vstack([where.xyz, xyz]), np.append(where.radius_km, radius))


def _matrix(
    name: Indices, place: Indices, weight: Floats, shape: tuple[int, int]
) -> sparse.coo_array:
    return sparse.csr_array((weight, (name, place)), shape).tocoo()


def _beside(
    choices: Choices, unknown: Unknown, place: Indices, probability: Floats
) -> tuple[Indices, Indices, Floats, Floats, Floats]:
    """The known places in the same sentence, the closer the heavier: name, place and weight, and
    the distance and bearing where the text goes on "Zed, ten miles north of" that place."""
    shard, groups = choices.shard, choices.groups
    own, other, weight = pairs_beside(shard, np.flatnonzero(unknown.weight))
    is_known = place[other] >= 0
    own, other, weight = own[is_known], other[is_known], weight[is_known]
    weight *= probability[other]
    weight *= 1 + 2 * (groups.container[groups.of_mention[own]] == groups.of_mention[other])
    away_km = shard.column("away_km")[other] * (other == own + 1)
    weight[away_km > 0] = _OFFSET_WEIGHT * probability[other[away_km > 0]]
    return unknown.name[own], place[other], weight, away_km, shard.column("bearing")[other]


def _elsewhere(choices: Choices, unknown: Unknown) -> tuple[Indices, Indices, Floats]:
    """Where other documents have the name. Each of a name's groups has the same hints."""
    if not choices.evidence:
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)
    hints, name = choices.evidence.hints, np.zeros(len(choices.groups.doc), np.int64)
    name[choices.groups.of_mention] = unknown.name
    own = name[hints.group]
    return own, hints.candidate, hints.share * hints.strength / np.bincount(name)[own]


def support_of(setting: Lists, choices: Choices, place: Indices, sure: Mask) -> Floats:
    """For each passage, how many sure places around it are named near its likeliest setting."""
    shard, where = choices.shard, places_of(choices.candidates)
    _, first = np.unique(choices.groups.of_mention, return_index=True)
    first = np.sort(first[sure[first]])
    doc = shard.passages["doc"].to_numpy().astype(np.int64)
    return _support(setting, doc, shard.column("passage")[first], place[first], where)


@compiled
def _support(
    setting: Lists, doc: Indices, passage: Indices, place: Indices, where: Places
) -> Floats:
    support = np.zeros(len(doc))
    for at, own in enumerate(passage):
        weight = 1 / (1 + where.radius_km[place[at]] / 50)
        for other in range(max(own - 12, 0), min(own + 13, len(doc))):
            if doc[other] == doc[own] and setting.bounds[other] < setting.bounds[other + 1]:
                km = np.sqrt(squared_km(where.xyz, place[at], setting.topic[setting.bounds[other]]))
                support[other] += weight * falloff(km, _MODE_KM) / (1 + abs(other - own) / 3)
    return support


@compiled
def _estimate(
    pooled: Lists, kind: Indices, where: Places
) -> tuple[Indices, Floats, Floats, Floats, Floats]:
    size, xyz = len(pooled.bounds) - 1, where.xyz
    mode, mean, spread = np.full(size, -1), np.zeros((size, 3)), np.zeros(size)
    mass, agreeing = np.zeros((size, STATED + 1)), np.zeros((size, STATED + 1))
    for name in range(size):
        rows, highest = range(pooled.bounds[name], pooled.bounds[name + 1]), 0.0
        for tried in range(rows.start, min(rows.stop, rows.start + _MODES)):
            density, centre = 0.0, pooled.topic[tried]
            for at in rows:
                radius = where.radius_km[pooled.topic[at]]
                km = beyond_km(squared_km(xyz, centre, pooled.topic[at]), radius)
                density += pooled.weight[at] * falloff(km, _MODE_KM) / (1 + radius / 500)
            density /= 1 + where.radius_km[centre] / 200
            if density > highest:
                highest, mode[name] = density, centre
        if mode[name] < 0:
            continue
        total = 0.0
        for at in rows:
            place, radius = pooled.topic[at], where.radius_km[pooled.topic[at]]
            squared = squared_km(xyz, mode[name], place)
            weight = pooled.weight[at] * falloff(np.sqrt(squared), _MEAN_KM) / (1 + radius / 50)
            mean[name] += weight * xyz[place]
            spread[name], total = spread[name] + weight * (squared + radius**2), total + weight
            mass[name, kind[at]] += pooled.weight[at]
            near = falloff(beyond_km(squared, radius), _AGREEMENT_KM)
            agreeing[name, kind[at]] += pooled.weight[at] * near
        mean[name] *= EARTH_RADIUS_KM / np.sqrt((mean[name] ** 2).sum())
        spread[name] = np.sqrt(spread[name] / total)
    return mode, mean, spread, mass, agreeing
