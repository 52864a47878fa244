"""The answer for each mention."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import logit

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import (
    best_of,
    bounds_by_owner,
    bounds_of,
    owners_of,
    ranges,
    ranks_within,
)
from toposcope.gazetteer.divisions import division_names, extents_km
from toposcope.gazetteer.grid import Grid
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Answers, Beliefs, Choices
from toposcope.resolver.shards import NEW, NO_PLACE, PREVIOUS, Shard
from toposcope.sphere import degrees_of

RIGHT_KM = 161.0
_LEAST_SUPPORT = 0.05  # Below this, the context says nothing about where an unknown place is.
_PREVIOUS_ODDS = 2.0
_GUESS_DEGREES, _SUREST_GUESS_KM = 0.1, 25.0
_RUNNERS_UP, _LEAST_RUNNER_UP = 3, 0.01


class Chosen(NamedTuple):
    """Each group's answer."""

    point: Indices  # A candidate, or -1.
    is_place: Mask  # Whether the group means that candidate, and does not merely lie near it.
    log_odds: Floats  # Of being right, by the beliefs.
    radius_km: Floats


def choose(choices: Choices, beliefs: Beliefs) -> Chosen:
    """The likeliest candidate, unless an unknown place is likelier still.

    A mention's previous answer gives way only to one that is clearly likelier.
    """
    groups, candidates, probability = choices.groups, choices.candidates, beliefs.probability
    centre, support, share = beliefs.surroundings
    group, size, where = choices.group, len(groups.doc), candidates.geography
    xyz, radius = np.vstack([where.xyz, np.full(3, np.inf)]), np.append(where.radius_km, 0)

    def around(points: Indices) -> Floats:
        """Each group's probability of meaning a candidate near its point."""
        apart = np.linalg.norm(xyz[groups.candidate] - xyz[points][group], axis=1)
        return np.bincount(group, probability * (apart < RIGHT_KM), size)

    previous = np.full(size, NEW)
    previous[groups.of_mention] = choices.shard.column(PREVIOUS)
    is_previous = candidates.table["place_id"].to_numpy()[groups.candidate] == previous[group]
    slot = best_of(groups.bounds, probability * _PREVIOUS_ODDS**is_previous)
    best = np.append(groups.candidate, -1)[slot]
    unknown = np.maximum(1 - np.bincount(group, probability, size), 0)
    placed = np.minimum(share, 1) * support / (support + 0.5)
    # An unknown place is only an answer as far as the context says where it is.
    bias = _PREVIOUS_ODDS ** (np.append(is_previous, False)[slot] * 1 - (previous == NO_PLACE))
    is_known = (best >= 0) & (bias * around(best) >= unknown * (0.3 + 0.7 * placed))
    point = np.where(is_known, best, np.where(support > _LEAST_SUPPORT, centre, -1))
    with np.errstate(invalid="ignore"):
        at_centre = np.linalg.norm(xyz[point] - xyz[centre], axis=1) < RIGHT_KM
    chance = logit(np.clip(around(point) + unknown * placed * at_centre, 1e-3, 1 - 1e-4))
    is_namesake = np.append(candidates.table["variant"].to_numpy() == Variant.NAMESAKE, False)
    return Chosen(point, is_known & ~is_namesake[point], chance, radius[point])


def mention_table(shard: Shard, answers: Answers, candidates: Candidates) -> dict[str, pa.Array]:
    """The columns of `mentions`."""
    mentions, places = shard.mentions, candidates.take(answers.place)
    points = candidates.take(np.maximum(answers.place, answers.near))
    resolved = np.select([answers.place >= 0, answers.near >= 0], [0, 1], 2)
    own = ("start_char", "end_char", "text", "demonym", "listed", "page")
    return (
        {"doc_id": shard.mention_doc_ids()}
        | {name: mentions[name] for name in own}
        | {"resolved_to": pa.array(["place", "region", "none"]).take(resolved)}
        | {name: places[name] for name in ("place_id", "name", "kind")}
        | division_names(places)
        | _points(answers, points, candidates.grid)
        | {"country": _country(points), "confidence": answers.confidence}
        | {"passage": shard.passage_numbers()[shard.column("passage")]}
    )


def _points(answers: Answers, points: pa.Table, grid: Grid) -> dict[str, pa.Array]:
    """A guess is the middle of a small square, so that it is never taken for the town beside it."""
    lat, lon, radius = (
        column.fill_null(0).to_numpy().astype(np.float64)
        for column in (points["lat"], points["lon"], extents_km(points))
    )
    is_guess = answers.near >= 0
    if answers.estimate is not None:
        is_better = is_guess & ~np.isnan(answers.estimate[:, 0])
        lat[is_better], lon[is_better] = degrees_of(answers.estimate[is_better])
    for axis, limit in ((lat, 90), (lon, 180)):
        square = np.floor(np.minimum(axis[is_guess], limit - 1e-6) / _GUESS_DEGREES)
        axis[is_guess] = ((square + 0.5) * _GUESS_DEGREES).round(3)
    # If the odds of lying within a distance grow with that distance, they are two to one here.
    doubt_km = 2 * RIGHT_KM * (1 / np.maximum(answers.confidence, 0.1) - 1)
    doubt_km = np.hypot(doubt_km, 0 if answers.spread_km is None else answers.spread_km)
    radius[is_guess] = np.maximum(doubt_km, _SUREST_GUESS_KM).round()[is_guess]
    columns = {"lat": lat, "lon": lon, "cell": grid.cell(lat, lon), "radius_km": radius.round(1)}
    is_none = ~is_guess & (answers.place < 0)
    return {name: pa.array(values, mask=is_none) for name, values in columns.items()}


def runner_up_table(
    shard: Shard, beliefs: Beliefs, answers: Answers, candidates: Candidates
) -> dict[str, pa.Array]:
    """The columns of `runners_up`: each mention's likeliest candidates besides its answer."""
    groups = beliefs.groups
    slots: Indices = np.flatnonzero(beliefs.probability >= _LEAST_RUNNER_UP)
    bounds = bounds_by_owner(owners_of(groups.bounds)[slots], len(groups.doc))
    lengths = np.diff(bounds)[groups.of_mention]
    mention = owners_of(bounds_of(lengths))
    slots = slots[ranges(bounds[groups.of_mention], lengths)]
    others = groups.candidate[slots] != answers.place[mention]
    mention, slots = mention[others], slots[others]
    rank = ranks_within(mention, beliefs.probability[slots]) + 1
    mention, slots, rank = (column[rank <= _RUNNERS_UP] for column in (mention, slots, rank))
    places = candidates.take(groups.candidate[slots])
    return (
        {"doc_id": shard.mention_doc_ids().take(mention), "rank": rank}
        | {name: shard.mentions[name].take(mention) for name in ("start_char", "end_char")}
        | {name: places[name] for name in ("place_id", "name", "kind", "lat", "lon", "cell")}
        | {"country": _country(places), "probability": beliefs.probability[slots]}
    )


def _country(places: pa.Table) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(places["country"], ""), None, places["country"])
