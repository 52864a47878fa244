"""The setting of each passage of a long document, by a hidden Markov model.

The states are the document's own candidates, thinned out. From one passage to the next the setting
mostly stays, and otherwise moves by a heavy-tailed kernel. A name is either near the setting or
mentioned from afar, so it multiplies a state's likelihood by

    1 + sum over its candidates of  probability * odds of being local * nearness to the state.

A passage may also be a digression, which limits what it can say. So one page of wrong or faraway
names does not move the setting, and several pages that agree do.
"""

from typing import Any, NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.core.topic_lists import Lists

KEPT_STATES = 8  # Of each passage.
_MOST_STATES = 600
_NEGLIGIBLE = 1e-4


class Motion(NamedTuple):
    """How the setting moves, and how near to it a local name lies."""

    state_km: float = 50.0  # The least distance between two states.
    move: float = 0.006  # The chance of going to a given state next door.
    move_km: float = 150.0
    tail: float = 2.2  # The power of the distance by which moves get rarer.
    local_km: float = 90.0
    regional_km: float = 500.0
    regional: float = 0.04  # The height of the wide kernel, beside the local one.


class Places(NamedTuple):
    """Where candidates are, in km from the Earth's centre, and how far they extend."""

    xyz: Floats
    radius_km: Floats


class Observations(NamedTuple):
    """What the names say. Group g has the likely candidates `places`, weighted by their odds, and
    is named in the passages `passages`, weighted by how much each counts."""

    places: Lists
    passages: Lists
    floor: Floats  # For each passage, the least likelihood of a state, beside the best one's.


@compiled
def follow(
    groups: tuple[int, int],
    passages: tuple[int, int],
    ranked: Indices,
    seen: Observations,
    where: Places,
    motion: Motion,
) -> tuple[Indices, Floats]:
    """The `KEPT_STATES` likeliest states of each of one document's passages, and their chances.

    `groups` and `passages` are the document's ranges, and `ranked` its candidates for states.
    """
    states = _thinned(ranked, where.xyz, motion.state_km)
    xyz = np.ascontiguousarray(where.xyz[states].T).astype(np.float32)
    likelihood = _likelihoods(groups, passages, xyz, seen, where, motion)
    posterior = _smoothed(likelihood, _transitions(xyz, motion))
    best = np.full((len(posterior), KEPT_STATES), -1)
    chance = np.zeros((len(posterior), KEPT_STATES), np.float32)
    for passage, row in enumerate(posterior):
        likely = np.flatnonzero(row > _NEGLIGIBLE * 0.01)
        for rank in range(min(KEPT_STATES, len(likely))):
            state = likely[row[likely].argmax()]
            best[passage, rank], chance[passage, rank], row[state] = states[state], row[state], -1
    return best, chance


@inlined
def beyond_km(squared_km: Any, radius_km: Any) -> Any:
    """How far a point lies outside a place."""
    return max(np.sqrt(squared_km) - np.float32(0.8) * radius_km, np.float32(0))


@inlined
def falloff(km: Any, scale_km: Any) -> Any:
    """1 at no distance, and a quarter at the scale."""
    root = scale_km * scale_km / (scale_km * scale_km + km * km)
    return root * root


@inlined
def squared_km(xyz: Floats, one: int, other: int) -> float:
    x, y, z = xyz[one, 0] - xyz[other, 0], xyz[one, 1] - xyz[other, 1], xyz[one, 2] - xyz[other, 2]
    return float(x * x + y * y + z * z)


@compiled
def _thinned(ranked: Indices, xyz: Floats, least_km: float) -> Indices:
    states, count = np.empty(_MOST_STATES, np.int64), 0
    for candidate in ranked:
        for state in states[:count]:
            if squared_km(xyz, candidate, state) < least_km**2:
                break
        else:
            states[count], count = candidate, count + 1
            if count == _MOST_STATES:
                break
    return states[:count]


@compiled
def _transitions(xyz: Floats, motion: Motion) -> Floats:
    """A symmetric matrix whose rows add up to 1, so that crowded states are no likelier."""
    size = xyz.shape[1]
    moves = np.zeros((size, size), np.float32)
    for state in range(size):
        for other in range(state):
            squared = 0.0
            for axis in range(3):
                squared += (xyz[axis, state] - xyz[axis, other]) ** 2
            chance = (1 + np.sqrt(squared) / motion.move_km) ** -motion.tail
            moves[state, other] = moves[other, state] = motion.move * chance
    crowding = np.maximum(moves.sum(axis=1) / 0.4, 1)
    for state in range(size):
        moves[state] /= np.maximum(crowding, crowding[state])
        moves[state, state] = 1 - moves[state].sum()
    return moves


@compiled
def _likelihoods(
    groups: tuple[int, int],
    passages: tuple[int, int],
    xyz: Floats,
    seen: Observations,
    where: Places,
    motion: Motion,
) -> Floats:
    """Passages by states."""
    places, named, size = seen.places, seen.passages, xyz.shape[1]
    logs, ratio = (
        np.zeros((passages[1] - passages[0], size), np.float32),
        np.empty(size, np.float32),
    )
    local_km, regional_km = np.float32(motion.local_km), np.float32(motion.regional_km)
    regional, xs, ys, zs = np.float32(motion.regional), xyz[0], xyz[1], xyz[2]
    for group in range(*groups):
        if places.bounds[group] == places.bounds[group + 1]:
            continue
        ratio[:] = 0
        for at in range(places.bounds[group], places.bounds[group + 1]):
            point, odds = where.xyz[places.topic[at]], places.weight[at]
            x, y, z = np.float32(point[0]), np.float32(point[1]), np.float32(point[2])
            radius = np.float32(where.radius_km[places.topic[at]])
            for state in range(size):
                dx, dy, dz = xs[state] - x, ys[state] - y, zs[state] - z
                km = beyond_km(dx * dx + dy * dy + dz * dz, radius)
                ratio[state] += odds * (falloff(km, local_km) + regional * falloff(km, regional_km))
        for state in range(size):
            if ratio[state] > 0.02:
                ratio[state] = np.log(np.float32(1) + ratio[state])
        for at in range(named.bounds[group], named.bounds[group + 1]):
            row, weight = logs[named.topic[at] - passages[0]], named.weight[at]
            for state in range(size):
                row[state] += weight * ratio[state]
    for passage, row in enumerate(logs):
        highest, floor = row.max(), np.float32(seen.floor[passages[0] + passage])
        lowest = np.exp(-highest)
        for state in range(size):
            row[state] = floor + (np.exp(row[state] - highest) if row[state] > 0.02 else lowest)
    return logs


@compiled
def _smoothed(likelihood: Floats, moves: Floats) -> Floats:
    """Each passage's posterior over the states, by the forward-backward algorithm."""
    posterior, belief = np.empty_like(likelihood), np.ones(len(moves), np.float32)
    stays = np.diag(moves).copy()
    for passage in range(len(likelihood)):
        posterior[passage] = belief * likelihood[passage]
        belief = _moved(posterior[passage], moves, stays)
    belief[:] = 1
    for passage in range(len(likelihood) - 1, -1, -1):
        posterior[passage] *= belief
        posterior[passage] /= posterior[passage].sum()
        belief = _moved(belief * likelihood[passage], moves, stays)
    return posterior


@compiled
def _moved(belief: Floats, moves: Floats, stays: Floats) -> Floats:
    """One step on. A state that is very unlikely may stay, and its moves are not worth adding."""
    scale = np.float32(1) / belief.max()
    moved = np.zeros(len(belief), np.float32)
    for state in range(len(belief)):
        share, row = belief[state] * scale, moves[state]
        if share > _NEGLIGIBLE:
            for other in range(len(belief)):
                moved[other] += share * row[other]
        else:
            moved[state] += share * stays[state]
    return moved
