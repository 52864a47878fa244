"""The answer for each mention."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, logit

from toposcope.core.ragged import (
    Array,
    best_of,
    bounds_by_owner,
    bounds_of,
    owners_of,
    ranges,
    ranks_within,
)
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.factors import Features, score
from toposcope.resolver.shards import NEW, NO_PLACE, Shard
from toposcope.resolver.weights import Beliefs
from toposcope.sampler.kernel import Lists

RIGHT_KM = 161.0
_LEAST_SUPPORT = 0.05  # Below this, the context says nothing about where an unknown place is.
_HOLDING_ODDS = 2.0
_RUNNERS_UP, _LEAST_RUNNER_UP = 3, 0.01


class Answers(NamedTuple):
    """Each mention's candidate, or else a candidate that it lies near; -1 for none."""

    place: Array
    near: Array
    confidence: Array


def resolve_by_cell(
    beliefs: Beliefs, options: Lists, tally: Array, candidates: Candidates
) -> Answers:
    """The published model: the cell that was sampled most, and its most prominent entry."""
    groups = beliefs.groups
    option, owners = best_of(options.bounds, tally), owners_of(options.bounds)
    shares = tally / np.bincount(owners, tally)[owners]
    topic = np.append(options.topic, -1)[option]
    in_cell = candidates.geography.topic[groups.candidate] == topic[owners_of(groups.bounds)]
    place = np.append(groups.candidate, -1)[best_of(groups.bounds, in_cell)]
    return Answers(place, np.full(len(place), -1), np.append(shares, 0)[option])


def resolve_by_weight(
    beliefs: Beliefs, candidates: Candidates, held: Array | None = None
) -> Answers:
    """The full model: the likeliest candidate, unless an unknown place is likelier still.

    Each mention's `held` answer gives way only to one that is clearly likelier.
    """
    of_group = np.full(len(beliefs.groups.doc), NEW)
    of_group[beliefs.groups.of_mention] = NEW if held is None else held
    place, near, features = choose(beliefs, candidates, of_group)
    confidence = expit(score(features, candidates.factors)) * (np.maximum(place, near) >= 0)
    confidence[np.append(candidates.corrected, False)[place]] = 1
    return Answers(*(column[beliefs.groups.of_mention] for column in (place, near, confidence)))


def choose(
    beliefs: Beliefs, candidates: Candidates, held: Array | None = None
) -> tuple[Array, Array, Features]:
    """Each group's place or a place that it lies near, and the features of being right."""
    groups, probability, where = beliefs.groups, beliefs.probability, candidates.geography
    anchor, support, share = beliefs.surroundings
    group, size = owners_of(groups.bounds), len(groups.doc)
    xyz, radius = np.vstack([where.xyz, np.full(3, np.inf)]), np.append(where.radius_km, 0)

    def around(points: Array) -> Array:
        """Each group's probability of meaning a candidate near its point."""
        apart = np.linalg.norm(xyz[groups.candidate] - xyz[points][group], axis=1)
        return np.bincount(group, probability * (apart < RIGHT_KM), size)

    held = np.full(size, NEW) if held is None else held
    is_held = candidates.table["place_id"].to_numpy()[groups.candidate] == held[group]
    slot = best_of(groups.bounds, probability * _HOLDING_ODDS**is_held)
    best = np.append(groups.candidate, -1)[slot]
    unknown = np.maximum(1 - np.bincount(group, probability, size), 0)
    placed = np.minimum(share, 1) * support / (support + 0.5)
    # An unknown place is only an answer as far as the context says where it is.
    habit = _HOLDING_ODDS ** (np.append(is_held, False)[slot] * 1 - (held == NO_PLACE))
    is_known = (best >= 0) & (habit * around(best) >= unknown * (0.3 + 0.7 * placed))
    point = np.where(is_known, best, np.where(support > _LEAST_SUPPORT, anchor, -1))
    with np.errstate(invalid="ignore"):
        at_anchor = np.linalg.norm(xyz[point] - xyz[anchor], axis=1) < RIGHT_KM
    chance = logit(np.clip(around(point) + unknown * placed * at_anchor, 1e-3, 1 - 1e-4))
    is_namesake = np.append(candidates.table["variant"].to_numpy() == Variant.NAMESAKE, False)[
        point
    ]
    is_place = is_known & ~is_namesake
    features = {
        "right": np.ones(size),
        "right_chance": chance * is_place,
        "right_region": ~is_place,
        "right_region_chance": chance * ~is_place,
        "right_wide": np.log1p(
            np.minimum(radius[point], 1000) / 200
        ),  # Sources disagree on an area's point.
    }
    return np.where(is_place, point, -1), np.where(is_place, -1, point), features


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
        | {name: points[name] for name in ("lat", "lon", "cell")}
        | {"country": _country(points), "confidence": answers.confidence}
    )


def runner_up_table(
    shard: Shard, beliefs: Beliefs, answers: Answers, candidates: Candidates
) -> dict[str, pa.Array]:
    """The columns of `runners_up`: each mention's likeliest candidates besides its answer."""
    groups = beliefs.groups
    slots = np.flatnonzero(beliefs.probability >= _LEAST_RUNNER_UP)
    bounds = bounds_by_owner(owners_of(groups.bounds)[slots], len(groups.doc))
    lengths = np.diff(bounds)[groups.of_mention]
    mention, slots = (
        owners_of(bounds_of(lengths)),
        slots[ranges(bounds[groups.of_mention], lengths)],
    )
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
